from tests.synthesis.liar import LIES, questions, trial


async def test_no_false_pair_is_kept_even_when_the_judge_repeats_the_lie(stage, shop):
    asked = list(questions(shop[1], 36))
    lies = [question for question in asked if question.lie]
    assert {question.lie for question in lies} == set(LIES)
    counts = await trial(stage, lies + [question for question in asked if not question.lie][::6], stubborn=True)
    assert (counts["lied about"], counts["false kept"], counts["true"], counts["true lost"]) == (12, 0, 4, 0)
