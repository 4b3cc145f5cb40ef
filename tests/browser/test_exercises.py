from playwright.sync_api import expect

import bestsubset_teach as bt


def test_a_learner_clicks_a_wrong_option_a_hint_and_the_right_option(run_cells):
    exercise = bt.exercise("piq-claim")
    wrong, feedback = next(iter(exercise.mistakes.items()))
    notebook = run_cells('import bestsubset_teach as bt\nbt.exercise("piq-claim")')
    card = notebook.output(0)
    for button, reply in [(wrong, feedback), ("Hint", "Hint 1 of 1"), (exercise.answer, "Correct")]:
        card.get_by_role("button", name=button).click()
        expect(card.get_by_role("status")).to_contain_text(reply)
    assert "Solved 1 of 1" in notebook.value("bt.exercises.tally()")
