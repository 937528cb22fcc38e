import pytest

from structural_programs import FRAME, HOLD_OUT, cured, fixed, has_no_fix, people

DERIVE = 'X = df.drop(columns=["label", "fare"])\ny = df["label"]\n'
TEST = "print(SVC().fit(X_train, y_train).score(X_test, y_test))\n"
VALIDATE = "print(cross_val_score(SVC(), X, y).mean())\n"
FILL = 'df["age"] = df["age"].fillna(df["age"].median())\n'
FILLS = [
    FILL,
    "df.age = df.age.fillna(df.age.median())\nprint(df.head())\n# ---\n",
    'typical = df["age"].median()\ndf["age"] = df["age"].fillna(typical)\n',
    'df.loc[df["age"].isna(), "age"] = df["age"].median()\n',
    'for name in ("age", "height"):\n    df[name] = df[name].fillna(df[name].median())\n',
    'df[["age"]] = SimpleImputer(strategy="median").fit_transform(df[["age"]])\n',
]


@pytest.mark.parametrize("fill", FILLS)
def test_a_fill_takes_the_median_of_the_training_rows(tmp_path, fill):
    variables = fixed(tmp_path, "CV201", FRAME, fill, DERIVE, HOLD_OUT, TEST).variables
    ages, train, test = people()["age"], variables["X_train"], variables["X_test"]
    filled = test["age"][ages[test.index].isna()]
    assert set(filled) == {ages[train.index].median()} != {ages.median()}


@pytest.mark.parametrize("fill", FILLS)
def test_a_fill_goes_into_a_pipeline(tmp_path, fill):
    fix = fixed(tmp_path, "CV201", FRAME, fill, DERIVE, VALIDATE)
    assert "make_pipeline(column_imputer, SVC())" in fix.text
    assert fix.variables["X"]["age"].isna().any()


@pytest.mark.parametrize("evaluation", [VALIDATE, HOLD_OUT + TEST])
def test_two_fills_and_a_scaler_converge(tmp_path, evaluation):
    rest = """
        df["fare"] = df["fare"].fillna(df["fare"].mean())
        X, y = df.drop("label", axis=1), df["label"]
        X = StandardScaler().fit_transform(X)
        """
    text, _ = cured(tmp_path, FRAME, FILL, rest, evaluation)
    assert text.count("SimpleImputer(") == 2


def test_cross_validation_gets_a_copy_where_the_frame_is_used_further(tmp_path):
    source = """
        X = df[["height"]].copy()
        y = df["label"]
        scaler = StandardScaler()
        X[["height"]] = scaler.fit_transform(X[["height"]])
        print(cross_val_score(SVC(), X, y).mean())
        final = SVC().fit(X, y)
        """
    variables = fixed(tmp_path, "CV201", FRAME, source).variables
    assert variables["X_raw"]["height"].mean() > 30 > variables["X"]["height"].mean()


REFUSED = {
    "needs no gaps": (FILL, 'df["age"] = df["age"].astype(int)\n', DERIVE),
    "feeds another column": (FILL, 'df["old"] = df["age"] > 50\n', DERIVE),
    "seen through an alias": ("table = df\n", FILL, DERIVE.replace("df", "table")),
    "loses its name": (FILL, 'X = df[["age"]].values\ny = df["label"]\n'),
    "rows dropped by it": (FILL, "df = df.dropna()\n", DERIVE),
}


@pytest.mark.parametrize("pieces", REFUSED.values(), ids=REFUSED)
def test_no_fix_where_later_code_counts_on_the_fill(tmp_path, pieces):
    assert has_no_fix(tmp_path, "CV201", FRAME, *pieces, HOLD_OUT, TEST)


@pytest.mark.parametrize("evaluation", [VALIDATE, HOLD_OUT + TEST])
@pytest.mark.parametrize(("statistic", "imputers"), [("median", 1), ("mean", 2)])
def test_one_fix_moves_the_fills_of_all_columns(tmp_path, evaluation, statistic, imputers):
    second = FILL.replace("age", "fare").replace("median", statistic)
    derive = DERIVE.replace(', "fare"', "")
    fix = fixed(tmp_path, "CV201", FRAME, FILL, second, derive, evaluation)
    assert fix.text.count("SimpleImputer(") == imputers
    assert "fillna" not in fix.text
