"""Gives OR-Tools CP-SAT the problems that `planning.rs` has planned, and prints both results as tables."""

import json
import statistics
import sys
from dataclasses import dataclass
from typing import Any

from ortools.sat.python import cp_model

LIMIT_S = 20
# The part of a wait's grace that costs no quality.
FREE_GRACE = 0.4

Problem = dict[str, Any]


@dataclass
class Result:
    problem: Problem
    best_s: float | None
    proved: bool
    # Until the first schedule as short as the planner's, and until the solver stopped.
    equal_ms: float | None
    total_ms: float

    @property
    def above(self) -> float | None:
        """The planner's makespan, in percent above the optimum or else the solver's best."""
        best_s = self.problem["optimum_s"] or self.best_s
        return None if best_s is None else 100 * (self.problem["makespan_s"] / best_s - 1)


class Watch(cp_model.CpSolverSolutionCallback):
    def __init__(self, makespan_s: float) -> None:
        super().__init__()
        self.makespan_s = makespan_s
        self.equal_ms: float | None = None

    def on_solution_callback(self) -> None:
        if self.equal_ms is None and self.objective_value <= self.makespan_s:
            self.equal_ms = 1e3 * self.wall_time


def build(problem: Problem) -> tuple[cp_model.CpModel, list[cp_model.IntVar]]:
    """The shortest schedule, in whole seconds, that rescues nothing later than the planner's does or than is free."""
    model, steps = cp_model.CpModel(), problem["steps"]
    lengths = [round(step["seconds"]) for step in steps]
    starts = [model.new_int_var(0, sum(lengths), "") for _ in steps]
    ends = [start + length for start, length in zip(starts, lengths)]
    for step, start, end in zip(steps, starts, ends):
        if not step["uses"]:
            model.add_max_equality(start, [0, *(ends[need] for need in step["needs"])])
        for need in step["needs"]:
            model.add(start >= ends[need])
            if step["urgent"] and (grace_s := steps[need]["grace_s"]):
                planned_s = step["start_s"] + step["seconds"] - steps[need]["start_s"] - lengths[need]
                model.add(end <= ends[need] + int(max(planned_s, FREE_GRACE * grace_s)))
    intervals = [model.new_fixed_size_interval_var(start, length, "") for start, length in zip(starts, lengths)]
    for resource, capacity in enumerate(problem["capacities"]):
        users = [
            (it, amount) for step, it in zip(steps, intervals) for used, amount in step["uses"] if used == resource
        ]
        model.add_cumulative([it for it, _ in users], [amount for _, amount in users], capacity)
    makespan = model.new_int_var(0, sum(lengths), "")
    for end in ends:
        model.add(makespan >= end)
    model.minimize(makespan)
    return model, starts


def solver() -> cp_model.CpSolver:
    made = cp_model.CpSolver()
    made.parameters.num_workers = 1
    made.parameters.max_time_in_seconds = LIMIT_S
    return made


def compare(problem: Problem) -> Result:
    model, starts = build(problem)
    solving, watch = solver(), Watch(problem["makespan_s"])
    status = solving.solve(model, watch)
    for start, step in zip(starts, problem["steps"]):
        model.add(start == round(step["start_s"]))
    if solver().solve(model) != cp_model.OPTIMAL:
        sys.exit(f"The planner's schedule for {problem['name']} breaks a constraint.")
    best_s = solving.objective_value if status in (cp_model.OPTIMAL, cp_model.FEASIBLE) else None
    return Result(problem, best_s, status == cp_model.OPTIMAL, watch.equal_ms, 1e3 * solving.wall_time)


def show(value: float | None, digits: int = 0) -> str:
    return "none" if value is None else f"{value:.{digits}f}"


def report(group: str, results: list[Result]) -> None:
    print(f"\n## {group}\n")
    print(
        "| | Planner, s | Bound, s | CP-SAT, s | Above, % | Load, ms | Plan, ms | CP-SAT as good, ms | CP-SAT done, ms |"
    )
    print("|---" * 9 + "|")
    for it in results:
        made = it.problem
        cells = [made["name"], show(made["makespan_s"]), show(made["lower_bound_s"])]
        cells += [show(it.best_s) + ("" if it.proved else ", unproved"), show(it.above, 2)]
        cells += [show(ms, 1) for ms in (made["load_ms"], made["plan_ms"], it.equal_ms, it.total_ms)]
        print(f"| {' | '.join(cells)} |")
    above = [it.above for it in results if it.above is not None] or [float("nan")]
    print(f"\nAbove the best: mean {statistics.mean(above):.2f}%, most {max(above):.2f}%.", end=" ")
    print(f"As short on {sum(gap <= 0 for gap in above)} of {len(results)}; {sum(it.proved for it in results)} proved.")
    planner_ms = [it.problem["plan_ms"] for it in results]
    equal_ms = [it.total_ms if it.equal_ms is None else it.equal_ms for it in results]
    for name, times in [("Planner", planner_ms), ("CP-SAT to equal quality, or to its limit", equal_ms)]:
        print(f"{name}: median {statistics.median(times):.1f} ms, mean {statistics.mean(times):.1f} ms,", end=" ")
        print(f"most {max(times):.1f} ms.", flush=True)


def main() -> None:
    problems = [json.loads(line) for line in sys.stdin if line.startswith("{")]
    for group in dict.fromkeys(problem["group"] for problem in problems):
        report(group, [compare(problem) for problem in problems if problem["group"] == group])


if __name__ == "__main__":
    main()
