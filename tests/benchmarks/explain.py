"""How often Explain finds planted faults, how often it sees causes in unrelated values, and its time."""

import time

import numpy as np

from planted import explain_planted, explain_unrelated, plant, random_faults, undoes

TRIALS = 500


def run():
    rng, times, undone, sure, sure_and_wrong = np.random.default_rng(2026), [], 0, 0, 0
    for _ in range(TRIALS):
        rows = plant(rng, random_faults(rng))
        start = time.perf_counter()
        result = explain_planted(*rows)
        times.append(time.perf_counter() - start)
        right, is_sure = undoes(result, *rows), bool(result.causes) and not result.ambiguous
        undone, sure, sure_and_wrong = (
            undone + right,
            sure + is_sure,
            sure_and_wrong + (is_sure and not right),
        )
    print(f"One or two faults in 5 pairs with 0.5° of noise, {TRIALS} trials")
    print(f"  the first answer undoes the fault: {undone / TRIALS:.1%}")
    print(f"  unambiguous: {sure / TRIALS:.1%}; unambiguous and wrong: {sure_and_wrong / TRIALS:.1%}")
    print(f"  time: median {1000 * np.median(times):.0f} ms, worst {1000 * max(times):.0f} ms")
    for pairs in (1, 2, 5):
        results = [explain_unrelated(rng, pairs) for _ in range(TRIALS)]
        listed = sum(bool(result.causes) for result in results)
        sure = sum(bool(result.causes) and not result.ambiguous for result in results)
        print(f"Unrelated sets of {pairs}: {listed / TRIALS:.1%} get a cause, {sure / TRIALS:.1%} a sure one")
