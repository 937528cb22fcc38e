"""The estimators that cvlint knows. Teaching it one more is one name in this table."""

from __future__ import annotations

from typing import NamedTuple

from cvlint.domain.taint import StepKind
from cvlint.domain.traits import Trait


class Estimator(NamedTuple):
    traits: Trait = Trait.NONE
    # What its `transform` or `fit_resample` does to rows.
    step: StepKind | None = None
    # The names of its leading positional parameters.
    positional: tuple[str, ...] = ()


ESTIMATORS: dict[str, Estimator] = {}


def _add(
    library: str,
    names: str,
    traits: Trait = Trait.NONE,
    step: StepKind | None = None,
    positional: str = "",
) -> None:
    for name in names.split():
        # By scikit-learn's convention, a class named `...CV` cross-validates inside `fit`.
        own = Trait.FITS_INSIDE if name.endswith("CV") else Trait.NONE
        ESTIMATORS[f"{library}.{name}"] = Estimator(traits | own, step, tuple(positional.split()))


def _add_pair(library: str, stems: str, traits: Trait = Trait.NONE, positional: str = "") -> None:
    for stem in stems.split():
        _add(library, f"{stem}Classifier", traits | Trait.CLASSIFIER, None, positional)
        _add(library, f"{stem}Regressor", traits | Trait.REGRESSOR, None, positional)


_GROWS = Trait.TREES | Trait.WARM_START_LEAKS
_add_pair("sklearn", "DecisionTree ExtraTree", Trait.TREES)
_add_pair("sklearn", "RandomForest ExtraTrees", _GROWS, "n_estimators")
_add_pair("sklearn", "GradientBoosting HistGradientBoosting", _GROWS)
_add_pair("sklearn", "AdaBoost", Trait.TREES, "estimator")
_add_pair("sklearn", "Bagging", Trait.TREES, "estimator n_estimators")
_add_pair("sklearn", "KNeighbors", positional="n_neighbors")
_add(
    "sklearn",
    "MLPClassifier",
    Trait.WARM_START_LEAKS | Trait.CLASSIFIER,
    None,
    "hidden_layer_sizes",
)
# Its first parameter differs between versions.
_add("sklearn", "MLPRegressor", Trait.WARM_START_LEAKS | Trait.REGRESSOR)
_add_pair("sklearn", "SGD PassiveAggressive GaussianProcess RadiusNeighbors")
_add_pair("sklearn", "Dummy", Trait.BASELINE)
_add_pair("sklearn", "Voting", Trait.TREES, "estimators")
_add_pair("sklearn", "Stacking", Trait.FITS_INSIDE, "estimators")
_add_pair("sklearn", "MultiOutput", positional="estimator")
_add_pair("xgboost", "XGB XGBRF", Trait.TREES)
_add_pair("lightgbm", "LGBM", Trait.TREES)
_add_pair("pytorch_tabnet", "TabNet", Trait.KEEPS_BEST_ROUND)
_add_pair("catboost", "CatBoost", Trait.TREES | Trait.KEEPS_BEST_ROUND)
_add("catboost", "CatBoost", Trait.TREES | Trait.KEEPS_BEST_ROUND)
_add("sklearn", "SVC NuSVC LinearSVC LogisticRegression Perceptron", Trait.CLASSIFIER)
_add("sklearn", "GaussianNB MultinomialNB BernoulliNB ComplementNB CategoricalNB", Trait.CLASSIFIER)
_add("sklearn", "QuadraticDiscriminantAnalysis NearestCentroid RidgeClassifier", Trait.CLASSIFIER)
_add("sklearn", "OneVsRestClassifier OneVsOneClassifier", Trait.CLASSIFIER, None, "estimator")
_add("sklearn", "CalibratedClassifierCV", Trait.CLASSIFIER, None, "estimator")
_add("sklearn", "OutputCodeClassifier ClassifierChain", Trait.CLASSIFIER, None, "estimator")
_add("sklearn", "FixedThresholdClassifier", Trait.CLASSIFIER, None, "estimator")
_add("sklearn", "TunedThresholdClassifierCV", Trait.CLASSIFIER, None, "estimator")
_add("sklearn", "LogisticRegressionCV RidgeClassifierCV", Trait.CLASSIFIER | Trait.OWN_CV)
_add("sklearn", "LinearDiscriminantAnalysis", Trait.CLASSIFIER, StepKind.SELECT)
_add("sklearn", "LinearRegression", Trait.REGRESSOR | Trait.LEAST_SQUARES)
_add("sklearn", "Ridge Lasso ElasticNet LassoLars KernelRidge", Trait.REGRESSOR, None, "alpha")
_add("sklearn", "SVR NuSVR LinearSVR BayesianRidge ARDRegression Lars", Trait.REGRESSOR)
_add("sklearn", "HuberRegressor TheilSenRegressor RANSACRegressor", Trait.REGRESSOR)
_add("sklearn", "PoissonRegressor GammaRegressor TweedieRegressor", Trait.REGRESSOR)
_add("sklearn", "QuantileRegressor TransformedTargetRegressor", Trait.REGRESSOR)
_add("sklearn", "RidgeCV", Trait.REGRESSOR | Trait.OWN_CV)
_add("sklearn", "LassoCV ElasticNetCV LarsCV LassoLarsCV LassoLarsIC", Trait.REGRESSOR)
_add("sklearn", "MultiTaskLasso MultiTaskElasticNet", Trait.REGRESSOR, None, "alpha")
_add("sklearn", "MultiTaskLassoCV MultiTaskElasticNetCV", Trait.REGRESSOR)
_add("sklearn", "OrthogonalMatchingPursuit OrthogonalMatchingPursuitCV", Trait.REGRESSOR)
_add("sklearn", "RegressorChain", Trait.REGRESSOR, None, "estimator")
_add("sklearn", "PLSRegression PLSCanonical CCA", Trait.REGRESSOR, StepKind.SELECT, "n_components")
_add("imblearn", "BalancedRandomForestClassifier", Trait.CLASSIFIER | Trait.TREES)
_add("imblearn", "EasyEnsembleClassifier RUSBoostClassifier", Trait.CLASSIFIER | Trait.TREES)
_add("imblearn", "BalancedBaggingClassifier", Trait.CLASSIFIER | Trait.TREES, None, "estimator")

_add("sklearn", "KMeans MiniBatchKMeans", Trait.UNSUPERVISED, StepKind.LEARN, "n_clusters")
_add("sklearn", "BisectingKMeans", Trait.UNSUPERVISED, StepKind.LEARN, "n_clusters")
_add("sklearn", "DBSCAN AgglomerativeClustering SpectralClustering MeanShift", Trait.UNSUPERVISED)
_add("sklearn", "GaussianMixture BayesianGaussianMixture KernelDensity Birch", Trait.UNSUPERVISED)
_add("sklearn", "IsolationForest OneClassSVM LocalOutlierFactor", Trait.UNSUPERVISED)
_add("sklearn", "EllipticEnvelope NearestNeighbors AffinityPropagation", Trait.UNSUPERVISED)
_add("sklearn", "HDBSCAN OPTICS SGDOneClassSVM", Trait.UNSUPERVISED)
_add("sklearn", "SpectralBiclustering SpectralCoclustering", Trait.UNSUPERVISED)
_add("sklearn", "EmpiricalCovariance ShrunkCovariance LedoitWolf OAS", Trait.UNSUPERVISED)
_add("sklearn", "MinCovDet GraphicalLasso GraphicalLassoCV", Trait.UNSUPERVISED)

_SAME = Trait.KEEPS_COLUMNS
_add("sklearn", "StandardScaler MinMaxScaler RobustScaler MaxAbsScaler", _SAME, StepKind.SCALE)
_add("sklearn", "SimpleImputer KNNImputer IterativeImputer Imputer", _SAME, StepKind.IMPUTE)
_add("sklearn", "QuantileTransformer PowerTransformer", _SAME, StepKind.LEARN)
_add(
    "sklearn",
    "PCA KernelPCA IncrementalPCA TruncatedSVD",
    Trait.NONE,
    StepKind.LEARN,
    "n_components",
)
_add("sklearn", "FastICA NMF FactorAnalysis SparsePCA Isomap", step=StepKind.LEARN)
_add("sklearn", "TSNE", Trait.FITS_ONLY_ONCE, StepKind.LEARN)
_add("sklearn", "LatentDirichletAllocation LocallyLinearEmbedding Nystroem", step=StepKind.LEARN)
_add("sklearn", "TfidfVectorizer TfidfTransformer", Trait.VECTORIZER, StepKind.LEARN)
_add("sklearn", "CountVectorizer", Trait.VECTORIZER | Trait.LEARNS_LITTLE, StepKind.LEARN)
_add("keras", "Tokenizer", Trait.VECTORIZER | Trait.LEARNS_LITTLE, StepKind.LEARN, "num_words")
_add("sklearn", "VarianceThreshold", Trait.LEARNS_LITTLE, StepKind.LEARN)
_add("sklearn", "DictionaryLearning MiniBatchDictionaryLearning BernoulliRBM", step=StepKind.LEARN)
_add("sklearn", "MiniBatchNMF MiniBatchSparsePCA FeatureAgglomeration", step=StepKind.LEARN)
_add("sklearn", "KBinsDiscretizer RandomTreesEmbedding", step=StepKind.LEARN)
_add("umap", "UMAP", step=StepKind.LEARN)
_add("sklearn", "LabelEncoder OrdinalEncoder", _SAME | Trait.NUMBERS_CATEGORIES, StepKind.ENCODE)
_add("sklearn", "OneHotEncoder LabelBinarizer MultiLabelBinarizer", Trait.ONE_HOT, StepKind.ENCODE)
_add("sklearn", "DictVectorizer", step=StepKind.ENCODE)
_add("category_encoders", "OrdinalEncoder", _SAME | Trait.NUMBERS_CATEGORIES, StepKind.ENCODE)
_add("category_encoders", "OneHotEncoder", Trait.ONE_HOT, StepKind.ENCODE)
_add("category_encoders", "BinaryEncoder", step=StepKind.ENCODE)
_add("sklearn", "Normalizer Binarizer FunctionTransformer FeatureHasher", step=StepKind.STATELESS)
_add("sklearn", "HashingVectorizer", Trait.VECTORIZER, StepKind.STATELESS)
_add("sklearn", "AdditiveChi2Sampler PatchExtractor", step=StepKind.STATELESS)
_add("sklearn", "PolynomialFeatures RBFSampler", step=StepKind.STATELESS)
_add("sklearn", "PolynomialCountSketch SkewedChi2Sampler", step=StepKind.STATELESS)
_add("sklearn", "GaussianRandomProjection SparseRandomProjection", step=StepKind.STATELESS)
_add("sklearn", "SelectKBest SelectPercentile SelectFpr SelectFdr SelectFwe", step=StepKind.SELECT)
_add("sklearn", "GenericUnivariateSelect TargetEncoder PLSSVD", step=StepKind.SELECT)
_add("sklearn", "NeighborhoodComponentsAnalysis RandomizedLogisticRegression", step=StepKind.SELECT)
_add("sklearn", "RFE RFECV", Trait.WRAPPER | Trait.FITS_INSIDE, StepKind.SELECT, "estimator")
_add("sklearn", "SelectFromModel", Trait.NONE, StepKind.SELECT, "estimator")
_add("sklearn", "SequentialFeatureSelector", Trait.FITS_INSIDE, StepKind.SELECT, "estimator")
_add("mlxtend", "SequentialFeatureSelector", Trait.FITS_INSIDE, StepKind.SELECT, "estimator")
_add("boruta", "BorutaPy", Trait.NONE, StepKind.SELECT, "estimator")
_add("category_encoders", "TargetEncoder WOEEncoder MEstimateEncoder", step=StepKind.SELECT)
_add("category_encoders", "JamesSteinEncoder LeaveOneOutEncoder", step=StepKind.SELECT)
_add("mne", "CSP", step=StepKind.SELECT)

_SORTS = Trait.SAMPLER | Trait.SORTS_ROWS
_add("imblearn", "RandomUnderSampler NearMiss ClusterCentroids SMOTEENN", _SORTS, StepKind.RESAMPLE)
_add("imblearn", "InstanceHardnessThreshold OneSidedSelection AllKNN", _SORTS, StepKind.RESAMPLE)
_add("imblearn", "EditedNearestNeighbours CondensedNearestNeighbour", _SORTS, StepKind.RESAMPLE)
_add("imblearn", "RepeatedEditedNearestNeighbours", _SORTS, StepKind.RESAMPLE)
_add("imblearn", "SMOTE SMOTENC SMOTEN ADASYN BorderlineSMOTE", Trait.SAMPLER, StepKind.RESAMPLE)
_add("imblearn", "SVMSMOTE KMeansSMOTE RandomOverSampler", Trait.SAMPLER, StepKind.RESAMPLE)
_add(
    "imblearn", "SMOTETomek TomekLinks NeighbourhoodCleaningRule", Trait.SAMPLER, StepKind.RESAMPLE
)

_add("sklearn", "Pipeline", Trait.PIPELINE, None, "steps")
_add("imblearn", "Pipeline", Trait.PIPELINE, None, "steps")
_add("sklearn", "ColumnTransformer", Trait.COLUMNS, None, "transformers")
_add("sklearn", "FeatureUnion", Trait.COLUMNS, None, "transformer_list")
_add("sklearn", "GridSearchCV HalvingGridSearchCV", Trait.SEARCH, None, "estimator param_grid")
_add("sklearn", "RandomizedSearchCV", Trait.SEARCH, None, "estimator param_distributions")
_add("sklearn", "HalvingRandomSearchCV", Trait.SEARCH, None, "estimator param_distributions")
_add("skopt", "BayesSearchCV", Trait.SEARCH, None, "estimator search_spaces")
_add("optuna", "OptunaSearchCV", Trait.SEARCH, None, "estimator param_distributions")

_add("keras", "Sequential Model", Trait.KEEPS_WEIGHTS)
# Keyed by the full path, since SciKeras' class of this name is a proper classifier.
for _keras in ("keras", "tensorflow.keras", "tensorflow.python.keras"):
    _add(f"{_keras}.wrappers.scikit_learn", "KerasClassifier", Trait.CLASSIFIER | Trait.UNTAGGED)
_add("torch", "Sequential Module Linear", Trait.KEEPS_WEIGHTS)
# These take their data in the constructor.
_add("statsmodels", "OLS", Trait.REGRESSOR | Trait.LEAST_SQUARES, None, "endog exog")
_add("statsmodels", "WLS GLS GLM RLM QuantReg Poisson", Trait.EXPLAINS, None, "endog exog")
_add("statsmodels", "Logit Probit MNLogit", Trait.CLASSIFIER | Trait.EXPLAINS, None, "endog exog")
_SERIES = Trait.REGRESSOR | Trait.FORECASTS
_add("statsmodels", "ARIMA ARMA AR AutoReg SARIMAX VAR", _SERIES, None, "endog")
_add("statsmodels", "ExponentialSmoothing SimpleExpSmoothing Holt", _SERIES, None, "endog")
_add("pmdarima", "auto_arima", _SERIES, None, "endog")

_add("pmdarima", "ARIMA AutoARIMA", _SERIES)
_add("darts", "ARIMA AutoARIMA VARIMA ExponentialSmoothing Theta FFT TBATS Prophet", _SERIES)
_add("darts", "RNNModel BlockRNNModel TCNModel TFTModel TransformerModel TiDEModel", _SERIES)
_add("darts", "NBEATSModel NHiTSModel DLinearModel NLinearModel TSMixerModel", _SERIES)
_add("darts", "LinearRegressionModel RegressionModel RandomForest RandomForestModel", _SERIES)
_add("darts", "LightGBMModel XGBModel CatBoostModel NaiveSeasonal NaiveDrift NaiveMean", _SERIES)
_add("darts", "Scaler", _SAME, StepKind.SCALE)
_add("sksurv", "CoxPHSurvivalAnalysis CoxnetSurvivalAnalysis IPCRidge", Trait.REGRESSOR)
_add("sksurv", "FastSurvivalSVM FastKernelSurvivalSVM", Trait.REGRESSOR)
_add(
    "sksurv", "RandomSurvivalForest ExtraSurvivalTrees SurvivalTree", Trait.REGRESSOR | Trait.TREES
)
_add("sksurv", "GradientBoostingSurvivalAnalysis", Trait.REGRESSOR | Trait.TREES)
_add("surprise", "GridSearchCV", Trait.SEARCH, None, "algo_class param_grid")
_add("surprise", "RandomizedSearchCV", Trait.SEARCH, None, "algo_class param_distributions")

# A subclass of one of these is modelled as a network, without analysing its layers.
NETWORK_BASES = frozenset({"torch.Module", "keras.Model", "torch.Sequential"})

# Functions that build one of the classes above from their positional arguments.
BUILDERS = {
    "sklearn.make_pipeline": "sklearn.Pipeline",
    "imblearn.make_pipeline": "imblearn.Pipeline",
    "sklearn.make_column_transformer": "sklearn.ColumnTransformer",
    "sklearn.make_union": "sklearn.FeatureUnion",
}
# Layers, optimizers and callbacks keep their state too.
STATEFUL_MODULES = ("keras.", "tensorflow.keras.", "tf_keras.", "torch.nn.", "torch.optim.")
STATELESS_NAMES = ("Loss", ".to_categorical", ".pad_sequences")
