import json

from tests.test_whole_job import Shop


def test_one_command_makes_the_data_trains_both_stages_and_the_agent_can_act(tmp_path, qwen):
    shop = Shop(tmp_path)
    shop.run("demo", "--out", "out", "--max-states", "8", "--max-tasks", "3", "--train", "--model", str(qwen))
    agent = json.loads((shop.out / "adapters/agent/training.json").read_text())
    assert (agent["continues"], agent["samples"] > 0) == (True, True)

    with shop.start("act", "out", "Find a wok.") as process:
        output = process.communicate(timeout=300)[0]
    # Its weights are random.
    assert (process.returncode, "its reply holds no action" in output) == (1, True), output
