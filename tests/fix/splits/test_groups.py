"""Group splitters that work from scikit-learn 1.4 on, also around and inside a search."""

import numpy as np
import pandas as pd
import pytest

from fix_proof import offered, prove
from structural_programs import fixed, program

FLIGHTS = """
    from sklearn.model_selection import LeaveOneGroupOut, StratifiedGroupKFold
    df = pd.read_csv("flights.csv").sort_values(["engine_id", "cycle"])
    df["usual"] = df.groupby("engine_id")["egt"].transform(lambda s: s.rolling(3, 1).mean())
    X, y, engines = df[["egt", "usual"]], df["fails"], df["engine_id"]
    """
SHUFFLED = "StratifiedKFold(4, shuffle=True, random_state=0)"


def files():
    rng = np.random.default_rng(0)
    flights = pd.DataFrame({"engine_id": np.arange(40).repeat(10), "cycle": np.tile(range(10), 40)})
    flights["egt"] = rng.normal(size=400)
    flights["fails"] = ((flights["engine_id"] % 5 == 0) & (flights["cycle"] > 6)).astype(int)
    return {"flights.csv": flights.sample(frac=1, random_state=0).to_csv(index=False)}


@pytest.mark.parametrize("old", [SHUFFLED, "KFold(4, shuffle=True, random_state=0)"])
def test_a_rolling_feature_gets_folds_by_group_that_are_stratified(tmp_path, old):
    code = f"cv = {old}\nprint(cross_val_score(SVC(), X, y, cv=cv, scoring='roc_auc'))\n"
    fix = fixed(tmp_path, "CV104", FLIGHTS, code, files=files())
    assert "cv = StratifiedGroupKFold(4)\n" in fix.text
    X, y, engines = (fix.variables[name] for name in ("X", "y", "engines"))
    for train, test in fix.variables["cv"].split(X, y, engines):
        assert set(engines.iloc[train]).isdisjoint(engines.iloc[test])
        assert y.iloc[test].sum() == 6


def test_a_hold_out_by_group_gets_its_share_of_the_rare_class(tmp_path):
    code = """
        X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
        print(SVC().fit(X_train, y_train).score(X_test, y_test))
        """
    fix = fixed(tmp_path, "CV104", FLIGHTS, code, files=files())
    assert "StratifiedGroupKFold(n_splits=4)\n" in fix.text
    assert fix.variables["y_test"].sum() == 6


def test_a_shuffled_group_splitter_stops_shuffling_when_it_stratifies(tmp_path):
    code = """
        cv = GroupKFold(4, shuffle=True, random_state=0)
        print(cross_val_score(SVC(), X, y, cv=cv, groups=engines, scoring="roc_auc"))
        """
    assert (
        "StratifiedGroupKFold(4)\n" in fixed(tmp_path, "CV102", FLIGHTS, code, files=files()).text
    )


def test_an_idle_seed_is_removed_and_does_not_turn_on_shuffling(tmp_path):
    code = """
        cv = StratifiedGroupKFold(4, random_state=0)
        print(cross_val_score(SVC(), X, y, cv=cv, groups=engines, scoring="roc_auc"))
        """
    [fix] = prove(program(tmp_path, FLIGHTS, code, files=files()), "CV105")
    assert "StratifiedGroupKFold(4)\n" in fix.text


@pytest.mark.parametrize("seed", [", random_state=seed", ""])
def test_repeats_get_no_splitter_that_would_make_them_equal(tmp_path, seed):
    code = f"""
        for seed in range(3):
            print(cross_val_score(SVC(), X, y, cv=KFold(4, shuffle=True{seed})))
        """
    assert offered(program(tmp_path, FLIGHTS, code, files=files()), "CV104") == []


@pytest.mark.parametrize(
    "outer", ["StratifiedGroupKFold(4, shuffle=True, random_state=0)", "LeaveOneGroupOut()"]
)
def test_a_fix_for_a_search_leaves_the_correct_split_around_it(tmp_path, outer):
    code = f"""
        outer = {outer}
        search = GridSearchCV(SVC(), {{"C": [1, 10]}}, cv=3)
        print(cross_val_score(search, X, y, groups=engines, cv=outer))
        """
    fix = fixed(tmp_path, "CV104", FLIGHTS, code, files=files())
    assert f"outer = {outer}\n" in fix.text
    assert repr(fix.variables["search"].cv).startswith("StratifiedGroupKFold(n_splits=3")
    assert 'params={"groups": engines}' in fix.text


def test_a_curve_gets_no_params_that_old_versions_lack(tmp_path):
    code = """
        from sklearn.model_selection import validation_curve
        search = GridSearchCV(SVC(), {"C": [1, 10]}, cv=3)
        print(validation_curve(search, X, y, groups=engines, cv=GroupKFold(4),
                               param_name="estimator__gamma", param_range=[1, 2]))
        """
    assert offered(program(tmp_path, FLIGHTS, code, files=files()), "CV104") == []
