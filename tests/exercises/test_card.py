import bestsubset_teach as bt
from bestsubset_teach.exercises.card import card


def test_every_button_answers_and_cards_share_nothing():
    exercise = bt.exercise("piq-claim")
    _, *options, helps, reply = card(exercise).children
    other_reply = card(bt.exercise("piq-claim")).children[-1]
    assert len(options) == 4
    for option, text in zip(options, exercise.options.values()):
        option.click()
        assert text in option.description
        assert ("✓ Correct" in reply.value) == (text == exercise.answer)
        assert [each for each in options if each.style.font_weight == "bold"] == [option]
    for button in helps.children:
        button.click()
        assert button.description in reply.value
    assert other_reply.value == ""


def test_without_a_kernel_the_question_and_options_show_but_not_the_answer():
    exercise = bt.exercise("largest-r2")
    shown = exercise._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in shown
    for form in ("text/plain", "text/html"):
        assert all(text in shown[form] for text in [exercise.question, *exercise.options.values()])
        assert exercise.working not in shown[form]
