"""Tuners that call an objective: Optuna, hyperopt, SciPy, KerasTuner and their like."""

from __future__ import annotations

from cvlint.domain.events import Among, Choice, Iteration, Loop, Purpose
from cvlint.domain.marking import with_marks
from cvlint.domain.models import Model
from cvlint.domain.taint import Best, Measured, Summary, Varied, Winner, having
from cvlint.domain.values import NONE, Dict, Handle, Items, Seq, Unknown, Value, integer, marks_of
from cvlint.libraries.call import Call, function, handle_method
from cvlint.libraries.sklearn.model_methods import MODEL_METHODS
from cvlint.libraries.sklearn.models import search_result
from cvlint.source.site import Site


class Tuner(Handle):
    choice: Choice | None = None


def _optimise(
    call: Call, objective: Value | None, trials: int | None, by_name: bool
) -> Choice | None:
    """Analyses the objective once, as a summary of all trials."""
    state = call.state
    loop = Loop(call.site, trials, unrolled=False)
    outer, state.iterations = state.iterations, (*state.iterations, Iteration(loop, 0))
    first_score = len(state.trace.scores)
    args = [] if by_name else [Unknown((Varied(loop),))]
    result = state.invoke(objective or Unknown(), call.site, args, is_open=by_name)
    state.iterations = outer
    for score in state.trace.scores[first_score:]:
        if score.purpose is Purpose.RESULT:
            score.purpose = Purpose.TUNING
    marks = marks_of(result)
    scores = [m.score for m in having(marks, Measured) if m.summary is not Summary.SPREAD]
    scores += [score for best in having(marks, Best) for score in best.choice.scores]
    scores = [score for score in dict.fromkeys(scores) if not score.is_in_sample]
    if not scores:
        return None
    fits = [score.fit for score in scores if score.fit]
    refits = not fits or any(each.loop is loop for fit in fits for each in fit.iterations)
    choice = Choice(
        call.site, tuple(scores), Among.SETTINGS if refits else Among.THRESHOLDS, trials, loop
    )
    state.trace.choices.append(choice)
    return choice


def _remember(call: Call, tuner: Value | None, choice: Choice | None) -> None:
    if isinstance(tuner, Tuner):
        call.state.heap.set(tuner, "choice", choice)


@function("optuna", "create_study load_study")
@function("hyperopt", "Trials")
def create_study(call: Call) -> Value:
    return Tuner("study", call.site)


@handle_method("study", "optimize")
def optimize(call: Call) -> Value:
    choice = _optimise(call, call.get(0, "func"), integer(call.get(1, "n_trials")), by_name=False)
    _remember(call, call.receiver, choice)
    return NONE


@function("hyperopt", "fmin")
def fmin(call: Call) -> Value:
    choice = _optimise(call, call.get(0, "fn"), integer(call.get(3, "max_evals")), by_name=False)
    _remember(call, call.get(None, "trials"), choice)
    return Unknown((Winner(choice),) if choice else ())


@function("scipy", "minimize minimize_scalar differential_evolution")
@function("skopt", "gp_minimize forest_minimize gbrt_minimize dummy_minimize")
def minimize(call: Call) -> Value:
    result = Tuner("study", call.site)
    result.choice = _optimise(
        call, call.get(0, "func", "fun"), integer(call.get(None, "n_calls")), False
    )
    return result if result.choice else call.state.unknown_result(*call.values)


@function("bayes_opt", "BayesianOptimization")
def bayesian_optimization(call: Call) -> Value:
    return Tuner("optimizer", call.site, objective=call.get(0, "f") or Unknown())


@handle_method("optimizer", "maximize")
def maximize(call: Call) -> Value:
    assert isinstance(call.receiver, Handle)
    _remember(call, call.receiver, _optimise(call, call.receiver.fields["objective"], None, True))
    return NONE


@function("keras_tuner", "RandomSearch Hyperband BayesianOptimization GridSearch")
def keras_tuner(call: Call) -> Value:
    objective = call.constant(1, "objective")
    by_training = isinstance(objective, str) and not objective.startswith("val")
    return Unknown() if by_training else Tuner("keras tuner", call.site)


@handle_method("keras tuner", "search")
def search(call: Call) -> Value:
    model = Model("keras.Model", call.site)
    MODEL_METHODS["fit"](call.on(model, "fit"), model)
    scores = model.fit.history if model.fit else ()
    for score in scores:
        score.purpose = Purpose.TUNING
    if scores:
        choice = Choice(call.site, scores, Among.SETTINGS)
        call.state.trace.choices.append(choice)
        _remember(call, call.receiver, choice)
    return NONE


@handle_method("keras tuner", "get_best_models get_best_hyperparameters")
def best_trials(call: Call) -> Value:
    choice = call.receiver.choice if isinstance(call.receiver, Tuner) else None
    if choice is None:
        return Unknown()
    best = choice.scores[0].model if call.name == "get_best_models" else Unknown()
    return Seq(Items((with_marks(best, (Winner(choice),)),), complete=False))


@handle_method("study", "losses")
def losses(call: Call) -> Value:
    choice = call.receiver.choice if isinstance(call.receiver, Tuner) else None
    scores = choice.scores if choice else ()
    for score in scores:
        score.choice = choice
    return Unknown(tuple(Measured(score, Summary.MEAN) for score in scores[-1:]))


def tuner_attribute(tuner: Tuner, name: str, site: Site) -> Value | None:
    choice = tuner.choice
    if choice is None:
        return None
    if name in ("best_trial", "max"):
        best, winner = Unknown((Best(choice, site),)), Unknown((Winner(choice),))
        scores = dict.fromkeys(("value", "values", "target"), best)
        result = Dict({"loss": best}, complete=False)
        others = dict.fromkeys(("params", "number", "user_attrs", "misc"), winner)
        return Dict({**scores, "result": result, **others}, complete=False)
    return search_result(choice, name, site)
