# %% [markdown]
# # Regularization: exercises
#
# These go with the chapter *Regularization: a price on large weights*. You will let the lasso pick
# features, build ridge and the lasso by hand, translate between their alphas, mend two programs
# that run but mislead, and decide which sensors a factory needs.

# %% role="setup"
import numpy as np
import pandas as pd
import torch
from sklearn.datasets import load_diabetes
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

# %% [markdown] exercise="short-list" points=2 section="regularization-lasso"
# ## 1. A short list
#
# The next cell describes 80 used cars by six features, in very different units. Their prices are in
# dollars.
#
# Make `model`, a pipeline that ends in a lasso with an alpha of 300. So that units do not decide who
# pays most, the lasso's weights must be in dollars per standard deviation of each feature. Fit it to
# `cars` and `prices`. Store the names of the features that it keeps in the list `kept`, in the order
# of the table's columns.

# %% role="given"
rng = np.random.default_rng(1)
cars = pd.DataFrame(
    {
        "km_driven": rng.uniform(10_000, 180_000, 80),
        "engine_liters": rng.uniform(1.0, 2.2, 80),
        "advert_words": rng.uniform(30, 900, 80).round(),
        "age_years": rng.uniform(1, 12, 80),
        "tread_meters": rng.uniform(0.002, 0.008, 80),
        "seller_km_away": rng.uniform(1, 400, 80),
    }
)
prices = 19_000 + cars @ [-0.05, 3000, 0, -600, 500_000, 0] + rng.normal(0, 900, 80)

# %% role="answer"
### BEGIN SOLUTION
model = make_pipeline(StandardScaler(), Lasso(alpha=300)).fit(cars, prices)
kept = list(cars.columns[model[-1].coef_ != 0])
### END SOLUTION


# %% role="test"
@check.exercise("short-list")
def _(observe):
    import pandas as pd

    names = ["km_driven", "engine_liters", "advert_words"]
    names += ["age_years", "tread_meters", "seller_km_away"]
    car = pd.DataFrame([[40_000, 2.0, 200, 3, 0.007, 50]], columns=names)
    observe("the price that `model` gives one car", model.predict(car)[0], rtol=1e-3)
    observe("`kept`", ", ".join(kept))
    ### BEGIN HIDDEN TESTS
    rows = [[150_000, 1.1, 800, 10, 0.003, 300], [95_000, 1.6, 60, 2, 0.002, 20]]
    others = pd.DataFrame(rows, columns=names)
    observe("what `model` predicts for other cars", model.predict(others), rtol=1e-3)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Tire tread is measured in meters here, so its numbers are tiny. How large a weight would it need
# to move a price by 1,000 dollars, and what would the lasso charge for that?

# %% [markdown] role="hint"
# `model[-1]` is the last step of a pipeline, and has one weight for each column. Print them. What
# marks out a feature that was dropped?

# %% [markdown] role="reasoning"
# After standardizing, every weight is in dollars per standard deviation, so each feature pays the
# same rate. The lasso gives exactly zero to those that cannot pay it. A negative weight is as much
# in the model as a positive one.

# %% role="alternative"
from sklearn.pipeline import Pipeline

model = Pipeline([("scale", StandardScaler()), ("net", ElasticNet(300, l1_ratio=1, tol=1e-8))])
model.fit(cars, prices)
kept = [name for name, weight in zip(cars, model["net"].coef_, strict=True) if abs(weight) > 1e-9]

# %% role="mistake" name="unscaled-features"
# The lasso saw the raw columns. Those with large numbers need only tiny weights and get in almost
# free, while the tread, in meters, is priced out. Put the features on one scale first.
model = make_pipeline(Lasso(alpha=300)).fit(cars, prices)
kept = list(cars.columns[model[-1].coef_ != 0])

# %% role="mistake" name="negative-weights-dropped"
# The model is right, but your list holds only the features that raise the price. One that lowers it
# is being used too.
model = make_pipeline(StandardScaler(), Lasso(alpha=300)).fit(cars, prices)
kept = list(cars.columns[model[-1].coef_ > 0])

# %% role="mistake" name="ridge-for-lasso"
# That is ridge. Its pull fades as a weight gets small, so no weight reaches zero and no feature is
# dropped.
model = make_pipeline(StandardScaler(), Ridge(alpha=300)).fit(cars, prices)
kept = list(cars.columns[model[-1].coef_ != 0])

# %% [markdown] exercise="ridge-by-hand" points=2 section="regularization-ridge"
# ## 2. Ridge from scratch, in real units
#
# A pipeline of `StandardScaler` and `Ridge` is still just a line, and an engineer wants that line as
# a formula to type into a spreadsheet.
#
# Write `ridge_by_hand(X, y, alpha)` with NumPy alone. `X` is an array of shape `(n, p)` in its raw
# units, with no constant column, and `y` has shape `(n,)`. Return a pair: the weights, of shape
# `(p,)`, and the intercept. They apply to **raw** rows, so `X @ weights + intercept` must give the
# predictions of `make_pipeline(StandardScaler(), Ridge(alpha))`. That scaler divides by the standard
# deviation with `ddof=0`. Leave the inputs unchanged.


# %% role="answer"
def ridge_by_hand(X, y, alpha):
    ### BEGIN SOLUTION
    means, deviations = X.mean(axis=0), X.std(axis=0)
    Z = (X - means) / deviations
    per_deviation = np.linalg.solve(Z.T @ Z + alpha * np.eye(X.shape[1]), Z.T @ (y - y.mean()))
    weights = per_deviation / deviations
    return weights, y.mean() - means @ weights
    ### END SOLUTION


# %% role="test"
@check.exercise("ridge-by-hand", without="sklearn")
def _(observe):
    import numpy as np

    # Kilograms of cement and share of water, against the strength of concrete in megapascals.
    mixes = np.array([[280, 0.62], [310, 0.55], [350, 0.57], [400, 0.44], [430, 0.47]])
    strengths = np.array([24.0, 31, 33, 47, 45])
    weights, intercept = ridge_by_hand(mixes, strengths, 2.0)
    observe("the array of weights", weights)
    observe("the intercept", intercept)
    observe("what your inputs hold afterward", [*mixes[0], strengths[0]])
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(12)
    for n, p, alpha in ((30, 4, 11.0), (5, 7, 0.6)):
        X = rng.normal(3, 1, (n, p)) * rng.uniform(0.1, 40, p)
        weights, intercept = ridge_by_hand(X, X @ rng.normal(size=p) + 90, alpha)
        observe(f"the array of weights for other data (case {p})", weights)
        observe(f"the intercept for other data (case {p})", intercept)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# There are three stages: standardize, solve for the weights as in the chapter, and translate the
# answer back. The intercept takes no part in the solving.

# %% [markdown] role="hint"
# A standardized term is `w * (x - mean) / std`. Multiply it out. One piece goes with `x`, and the
# other is a constant that belongs somewhere else.

# %% [markdown] role="reasoning"
# The penalty is charged on weights per standard deviation, so the solving must happen on scaled
# columns. Dividing by each deviation then gives weights per raw unit. The intercept is free, so the
# line passes through the point of means whatever alpha is, and that fixes it.


# %% role="alternative"
def ridge_by_hand(X, y, alpha):
    # Ridge is least squares with one extra row for each weight, which asks it to be zero.
    extra = np.column_stack([np.diag(np.sqrt(alpha) * X.std(axis=0)), np.zeros(X.shape[1])])
    rows = np.vstack([np.column_stack([X, np.ones(len(X))]), extra])
    *weights, intercept = np.linalg.lstsq(rows, np.append(y, np.zeros(X.shape[1])))[0]
    return weights, intercept


# %% role="mistake" name="unscaled-features"
# The penalty fell on the weights of the raw columns, so a column with small numbers is crushed and
# one with large numbers goes almost free. Centering is not enough: the spreads must match too.
def ridge_by_hand(X, y, alpha):
    C = X - X.mean(axis=0)
    weights = np.linalg.solve(C.T @ C + alpha * np.eye(X.shape[1]), C.T @ y)
    return weights, y.mean() - X.mean(axis=0) @ weights


# %% role="mistake" name="penalized-intercept"
# The intercept was charged like a weight, as happens when a column of ones goes into the penalized
# equations. That drags every prediction toward zero. The intercept should go free.
def ridge_by_hand(X, y, alpha):
    Z = np.column_stack([np.ones(len(X)), (X - X.mean(axis=0)) / X.std(axis=0)])
    solved = np.linalg.solve(Z.T @ Z + alpha * np.eye(Z.shape[1]), Z.T @ y)
    weights = solved[1:] / X.std(axis=0)
    return weights, solved[0] - X.mean(axis=0) @ weights


# %% role="mistake" name="penalized-intercept"
def ridge_by_hand(X, y, alpha):
    A = np.column_stack([np.ones(len(X)), X])
    solved = np.linalg.solve(A.T @ A + alpha * np.eye(A.shape[1]), A.T @ y)
    return solved[1:], solved[0]


# %% role="mistake" name="weights-left-scaled"
# This is the right line for standardized rows. The spreadsheet has raw ones, so the weights and the
# intercept both need translating.
def ridge_by_hand(X, y, alpha):
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    return np.linalg.solve(Z.T @ Z + alpha * np.eye(X.shape[1]), Z.T @ y), y.mean()


# %% role="mistake" name="intercept-left-scaled"
# The weights are right. But the mean target is the prediction where every feature is at its mean,
# and a raw intercept is the prediction where every feature is zero.
def ridge_by_hand(X, y, alpha):
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    solved = np.linalg.solve(Z.T @ Z + alpha * np.eye(X.shape[1]), Z.T @ y)
    return solved / X.std(axis=0), y.mean()


# %% [markdown] exercise="lasso-by-hand" points=3 section="regularization-lasso"
# ## 3. The lasso from scratch
#
# The chapter drew what the lasso does with one standardized feature: it takes the least-squares
# weight, moves it `alpha` toward zero, and stops if it gets there. With many features, scikit-learn
# just does that to one weight at a time, over and over.
#
# Write `lasso_by_hand(Z, y, alpha, sweeps)` with NumPy alone. `Z` has shape `(n, p)` and is already
# standardized, and `y`, of shape `(n,)`, has a mean of zero, so there is no intercept. Start with
# every weight at 0. In each of the `sweeps` passes, go through the columns from first to last:
#
# 1. Compute what is left of `y` after taking away the current predictions of all the **other**
#    columns.
# 2. Find this column's least-squares weight for that remainder. For a standardized column, it is the
#    mean of the column times the remainder.
# 3. Shrink it by the lasso's rule, and store it at once, before going on to the next column.
#
# Return the weights, of shape `(p,)`, and leave the inputs unchanged. With enough sweeps they will
# agree with `Lasso(alpha).fit(Z, y).coef_`.


# %% role="answer"
def lasso_by_hand(Z, y, alpha, sweeps):
    ### BEGIN SOLUTION
    weights = np.zeros(Z.shape[1])
    for _ in range(sweeps):
        for j in range(len(weights)):
            remainder = y - Z @ weights + Z[:, j] * weights[j]
            free = np.mean(Z[:, j] * remainder)
            weights[j] = np.sign(free) * max(abs(free) - alpha, 0)
    return weights
    ### END SOLUTION


# %% role="test"
@check.exercise("lasso-by-hand", without="sklearn")
def _(observe):
    import numpy as np

    def sample(seed, slopes):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(40, len(slopes))) + 0.6 * rng.normal(size=(40, 1))
        y = X @ slopes + rng.normal(size=40)
        return (X - X.mean(axis=0)) / X.std(axis=0), y - y.mean()

    Z, y = sample(0, [4, -3, 0, 1.5])
    observe("the array of weights after one sweep", lasso_by_hand(Z, y, 0.5, 1))
    observe("the array of weights after 30 sweeps", lasso_by_hand(Z, y, 0.5, 30))
    observe("the start of `y` afterward", y[:3])
    ### BEGIN HIDDEN TESTS
    for alpha, sweeps in ((0.2, 2), (1.1, 25)):
        weights = lasso_by_hand(*sample(26, [-5, 0, 2, 0.3, -2, 3]), alpha, sweeps)
        observe(f"the array of weights for other data (case {sweeps})", weights)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Get the shrinking rule right on its own first. With an alpha of 1, it should turn 3 into 2, -3 into
# -2, and both 0.4 and -0.4 into 0.

# %% [markdown] role="hint"
# `y - Z @ weights` takes away every column's part, including the one that you are working on. In the
# first sweep that makes no difference. Why does it in the second?

# %% [markdown] role="reasoning"
# With the other weights held still, the problem has one feature, and the one-feature rule solves it
# exactly. So no step can raise the cost, and the sweeps settle at its minimum. This is called
# coordinate descent. The exact zeros come from the rule's flat stretch.


# %% role="alternative"
def lasso_by_hand(Z, y, alpha, sweeps):
    weights, residuals = [0.0] * Z.shape[1], y.copy()
    for j in list(range(Z.shape[1])) * sweeps:
        free = weights[j] + Z[:, j] @ residuals / len(y)
        shrunk = free - np.clip(free, -alpha, alpha)
        residuals -= (shrunk - weights[j]) * Z[:, j]
        weights[j] = shrunk
    return weights


# %% role="mistake" name="own-part-removed"
# The remainder has lost this column's own part too. From the second sweep on, a weight is replaced
# by a mere correction to itself. Take away only the other columns.
def lasso_by_hand(Z, y, alpha, sweeps):
    weights = np.zeros(Z.shape[1])
    for j in list(range(Z.shape[1])) * sweeps:
        free = np.mean(Z[:, j] * (y - Z @ weights))
        weights[j] = free - np.clip(free, -alpha, alpha)
    return weights


# %% role="mistake" name="negative-weights-dropped"
# Every negative weight ends at zero. The lasso charges for a weight's size, so a large negative one
# should move up toward zero by alpha and survive.
def lasso_by_hand(Z, y, alpha, sweeps):
    weights = np.zeros(Z.shape[1])
    for j in list(range(Z.shape[1])) * sweeps:
        weights[j] = max(weights[j] + np.mean(Z[:, j] * (y - Z @ weights)) - alpha, 0)
    return weights


# %% role="mistake" name="shrunk-past-zero"
# A weight smaller than alpha is pushed through zero and comes out with the other sign. It should
# stop at zero, which is how the lasso drops a feature.
def lasso_by_hand(Z, y, alpha, sweeps):
    weights = np.zeros(Z.shape[1])
    for j in list(range(Z.shape[1])) * sweeps:
        free = weights[j] + np.mean(Z[:, j] * (y - Z @ weights))
        weights[j] = free - alpha * np.sign(free)
    return weights


# %% role="mistake" name="survivors-not-shrunk"
# Small weights are set to zero, but the others keep their full size. The lasso takes alpha off the
# survivors too.
def lasso_by_hand(Z, y, alpha, sweeps):
    weights = np.zeros(Z.shape[1])
    for j in list(range(Z.shape[1])) * sweeps:
        free = weights[j] + np.mean(Z[:, j] * (y - Z @ weights))
        weights[j] = free if abs(free) > alpha else 0
    return weights


# %% [markdown] exercise="translate-the-penalty" points=2 section="regularization-elastic-net"
# ## 4. Translate a penalty
#
# A report that you want to reproduce writes its cost in the style of `Ridge`, against the *sum* of
# squared errors:
#
# $$
# \sum_i (y_i - \hat{y}_i)^2 + \lambda_1 \sum_j |w_j| + \lambda_2 \sum_j w_j^2 .
# $$
#
# Write `net_settings(lambda_1, lambda_2, n)`. It returns the pair `(alpha, l1_ratio)` with which
# `ElasticNet`, fitted to `n` rows, finds the same weights. Neither lambda is negative, and at least
# one is above zero. The chapter gives the cost that `ElasticNet` minimizes.


# %% role="answer"
def net_settings(lambda_1, lambda_2, n):
    ### BEGIN SOLUTION
    on_sizes = lambda_1 / (2 * n)  # alpha * l1_ratio
    on_squares = lambda_2 / n  # alpha * (1 - l1_ratio)
    alpha = on_sizes + on_squares
    return alpha, on_sizes / alpha
    ### END SOLUTION


# %% role="test"
@check.exercise("translate-the-penalty")
def _(observe):
    observe("`net_settings(60, 0, 100)`", net_settings(60, 0, 100))
    observe("`net_settings(60, 45, 100)`", net_settings(60, 45, 100))
    ### BEGIN HIDDEN TESTS
    for case, report in enumerate([(0, 30, 331), (7.5, 112, 48), (900, 2.5, 1300)], 1):
        observe(f"the pair for another report (case {case})", net_settings(*report))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Multiplying a whole cost by a positive number does not move its minimum. What number makes the
# report's first term look like the first term of `ElasticNet`?

# %% [markdown] role="hint"
# Once the first terms agree, match what stands before the sizes, and what stands before the squares.
# That gives two equations. What is `alpha * rho` plus `alpha * (1 - rho)`?

# %% [markdown] role="reasoning"
# Dividing the report's cost by 2n makes the misfits agree. Then alpha times rho is lambda_1 over 2n.
# The squares already carry a half in `ElasticNet`, so alpha times (1 - rho) is lambda_2 over n.
# Adding the two gives alpha. The n is why an alpha that is mild for `Ridge` can wipe out a lasso.


# %% role="alternative"
def net_settings(lambda_1, lambda_2, n):
    total = lambda_1 + 2 * lambda_2
    return np.array([total / n / 2, 1 - 2 * lambda_2 / total])


# %% role="mistake" name="ridge-alpha-for-lasso"
# Your alpha is still on the scale of `Ridge`, which weighs its penalty against a sum over the rows.
# `Lasso` and `ElasticNet` weigh theirs against half a mean, so the number of rows must come in.
def net_settings(lambda_1, lambda_2, n):
    return lambda_1 + lambda_2, lambda_1 / (lambda_1 + lambda_2)


# %% role="mistake" name="ridge-alpha-for-lasso"
def net_settings(lambda_1, lambda_2, n):
    return lambda_1 + 2 * lambda_2, lambda_1 / (lambda_1 + 2 * lambda_2)


# %% role="mistake" name="lost-a-half"
# You allowed for the number of rows, but a factor of two has gone astray. The cost of `ElasticNet`
# has two halves in it: one before the misfit, and one before the squared weights.
def net_settings(lambda_1, lambda_2, n):
    return (lambda_1 + lambda_2) / (2 * n), lambda_1 / (lambda_1 + lambda_2)


# %% role="mistake" name="lost-a-half"
def net_settings(lambda_1, lambda_2, n):
    return (lambda_1 + lambda_2) / n, lambda_1 / (lambda_1 + lambda_2)


# %% role="mistake" name="lost-a-half"
def net_settings(lambda_1, lambda_2, n):
    return (lambda_1 + 2 * lambda_2) / n, lambda_1 / (lambda_1 + 2 * lambda_2)


# %% [markdown] exercise="ridge-against-lasso" points=3 section="regularization-choosing-alpha"
# ## 5. Mend a contest between ridge and the lasso
#
# A colleague says that the lasso is useless, and has this function to prove it. For `"ridge"` and
# for `"lasso"`, it should return a pair: the best alpha in the list `alphas`, and the test RMSE of
# the model refitted to all the training rows with that alpha.
#
# The best alpha is the one with the lowest mean RMSE over the folds of `folds`, a `KFold` that the
# function is given and never uses. The contest is unfair in **two** ways. Mend both.


# %% role="starter"
def contest(X_train, X_test, y_train, y_test, alphas, folds):
    def rmse(Model, alpha):
        model = make_pipeline(StandardScaler(), Model(alpha=alpha)).fit(X_train, y_train)
        return root_mean_squared_error(y_test, model.predict(X_test))

    best = alphas[np.argmin([rmse(Ridge, alpha) for alpha in alphas])]
    return {"ridge": (best, rmse(Ridge, best)), "lasso": (best, rmse(Lasso, best))}


# %% role="answer"
def contest(X_train, X_test, y_train, y_test, alphas, folds):
    ### BEGIN SOLUTION
    results = {}
    for name, Model in {"ridge": Ridge, "lasso": Lasso}.items():
        setting = f"{name}__alpha"
        search = GridSearchCV(
            make_pipeline(StandardScaler(), Model()),
            {setting: alphas},
            cv=folds,
            scoring="neg_root_mean_squared_error",
        ).fit(X_train, y_train)
        test_rmse = root_mean_squared_error(y_test, search.predict(X_test))
        results[name] = search.best_params_[setting], test_rmse
    return results
    ### END SOLUTION


# %% role="test"
@check.exercise("ridge-against-lasso")
def _(observe):
    import numpy as np
    from sklearn.model_selection import KFold

    def soil_samples(seed):
        rng = np.random.default_rng(seed)
        minerals = rng.normal(size=(70, 16))
        harvest = 40 + minerals[:, :3] @ [3, -2, 2] + rng.normal(0, 3, 70)
        readings = (minerals + 5) * rng.uniform(0.1, 30, 16)
        return readings[:48], readings[48:], harvest[:48], harvest[48:]

    folds = KFold(3, shuffle=True, random_state=0)
    results = contest(*soil_samples(1), [0.05, 0.5, 5.0, 20.0], folds)
    observe("the pair for ridge", results["ridge"], rtol=1e-3)
    observe("the pair for the lasso", results["lasso"], rtol=1e-3)
    ### BEGIN HIDDEN TESTS
    folds = KFold(3, shuffle=True, random_state=4)
    results = contest(*soil_samples(27), [30.0, 0.1, 8.0, 0.6], folds)
    observe("the pair for ridge on other samples", results["ridge"], rtol=1e-3)
    observe("the pair for the lasso on other samples", results["lasso"], rtol=1e-3)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Count how often the test rows are scored, and ask whether any choice depends on those scores. Then
# ask which model `best` is best for.

# %% [markdown] role="hint"
# Each contestant needs a search of its own, on the training rows. `GridSearchCV` or
# `cross_val_score` can run it. Mind the sign of a scorer whose name begins with `neg_`.

# %% [markdown] role="reasoning"
# Choosing alpha by the test RMSE flattered ridge, and handing its alpha to the lasso crippled the
# lasso, whose alphas are on another scale. With a search for each on the training rows, and one
# look at the test rows afterward, the lasso can show what it does when few features matter.


# %% role="alternative"
def contest(X_train, X_test, y_train, y_test, alphas, folds):
    def rmse(model, X, y, X_held, y_held):
        scaler = StandardScaler().fit(X)
        errors = y_held - model.fit(scaler.transform(X), y).predict(scaler.transform(X_held))
        return np.sqrt(np.mean(errors**2))

    def entry(Model):
        parts = [(X_train[a], y_train[a], X_train[b], y_train[b]) for a, b in folds.split(X_train)]
        best = min(alphas, key=lambda alpha: sum(rmse(Model(alpha), *part) for part in parts))
        return [best, rmse(Model(best), X_train, y_train, X_test, y_test)]

    return {"lasso": entry(Lasso), "ridge": entry(Ridge)}


# %% role="mistake" name="tuned-on-test"
# Each model now has its own alpha, but the test rows still choose it. The score that you report is
# then the luckiest of several tries. Let the training rows choose, by cross-validation.
def contest(X_train, X_test, y_train, y_test, alphas, folds):
    def entry(Model, alpha):
        model = make_pipeline(StandardScaler(), Model(alpha)).fit(X_train, y_train)
        return alpha, root_mean_squared_error(y_test, model.predict(X_test))

    return {
        name: min((entry(Model, alpha) for alpha in alphas), key=lambda pair: pair[1])
        for name, Model in {"ridge": Ridge, "lasso": Lasso}.items()
    }


# %% role="mistake" name="ridge-alpha-for-lasso"
# The test rows no longer choose, but the lasso still gets the alpha that won for ridge. The two
# alphas share a name and not a scale: one that is mild for ridge can zero every lasso weight.
def contest(X_train, X_test, y_train, y_test, alphas, folds):
    ridge, RMSE = make_pipeline(StandardScaler(), Ridge()), "neg_root_mean_squared_error"
    search = GridSearchCV(ridge, {"ridge__alpha": alphas}, cv=folds, scoring=RMSE)
    best = search.fit(X_train, y_train).best_params_["ridge__alpha"]
    lasso = make_pipeline(StandardScaler(), Lasso(best)).fit(X_train, y_train)
    return {
        name: (best, root_mean_squared_error(y_test, model.predict(X_test)))
        for name, model in {"ridge": search, "lasso": lasso}.items()
    }


# %% role="mistake" name="neg-scorer-sign"
# You picked the worst alpha. A `neg_` scorer returns minus the RMSE, so its smallest value belongs
# to the largest error.
def contest(X_train, X_test, y_train, y_test, alphas, folds):
    results, RMSE = {}, "neg_root_mean_squared_error"
    for name, Model in {"ridge": Ridge, "lasso": Lasso}.items():
        models = [make_pipeline(StandardScaler(), Model(alpha)) for alpha in alphas]
        scores = [cross_val_score(m, X_train, y_train, cv=folds, scoring=RMSE) for m in models]
        place = np.mean(scores, axis=1).argmin()
        predictions = models[place].fit(X_train, y_train).predict(X_test)
        results[name] = alphas[place], root_mean_squared_error(y_test, predictions)
    return results


# %% role="mistake" name="unscaled-features"
# Both searches are fair now, but the scaler was lost on the way. Without it, each feature's unit
# decides how hard it is penalized. Search over the whole pipeline.
def contest(X_train, X_test, y_train, y_test, alphas, folds):
    results, RMSE = {}, "neg_root_mean_squared_error"
    for name, model in {"ridge": Ridge(), "lasso": Lasso()}.items():
        search = GridSearchCV(model, {"alpha": alphas}, cv=folds, scoring=RMSE)
        predictions = search.fit(X_train, y_train).predict(X_test)
        results[name] = search.best_params_["alpha"], root_mean_squared_error(y_test, predictions)
    return results


# %% [markdown] exercise="mend-the-decay" points=2 section="regularization-weight-decay"
# ## 6. Mend the weight decay
#
# `train_ridge` takes an `nn.Linear` layer and a `DataLoader` of standardized rows. It should train
# the layer in place, with plain `SGD`, toward the line that `Ridge(alpha)` would fit to **all** the
# loader's rows. But its weights come out far too small, and its predictions are too low even on
# average.
#
# Mend the **two** faults. Keep the layer's starting values, the learning rate, and one step for each
# batch.


# %% role="starter"
def train_ridge(layer, loader, alpha, learning_rate, epochs):
    decay = 2 * alpha / len(loader)
    optimizer = torch.optim.SGD(layer.parameters(), lr=learning_rate, weight_decay=decay)
    for _ in range(epochs):
        for inputs, targets in loader:
            optimizer.zero_grad()
            nn.MSELoss()(layer(inputs), targets).backward()
            optimizer.step()


# %% role="answer"
def train_ridge(layer, loader, alpha, learning_rate, epochs):
    ### BEGIN SOLUTION
    groups = [
        {"params": [layer.weight], "weight_decay": 2 * alpha / len(loader.dataset)},
        {"params": [layer.bias], "weight_decay": 0},
    ]
    optimizer = torch.optim.SGD(groups, lr=learning_rate)
    for _ in range(epochs):
        for inputs, targets in loader:
            optimizer.zero_grad()
            nn.MSELoss()(layer(inputs), targets).backward()
            optimizer.step()
    ### END SOLUTION


# %% role="test"
@check.exercise("mend-the-decay")
def _(observe):
    import numpy as np
    import torch
    from torch.utils.data import DataLoader, TensorDataset

    def trained(seed, rows, slopes, batch_size, alpha):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(rows, len(slopes)))
        Z = (X - X.mean(axis=0)) / X.std(axis=0)
        y = 20 + Z @ slopes + rng.normal(size=rows)
        data = TensorDataset(torch.tensor(Z).float(), torch.tensor(y).float().reshape(-1, 1))
        layer = torch.nn.Linear(len(slopes), 1)
        for parameter in layer.parameters():
            torch.nn.init.constant_(parameter, 0.5)
        train_ridge(layer, DataLoader(data, batch_size=batch_size), alpha, 0.05, 12)
        return layer.weight[0], layer.bias.item()

    weights, bias = trained(0, 48, [3, -2], 12, 8.0)
    observe("the layer's row of weights", weights, rtol=1e-3)
    observe("the layer's bias", bias, rtol=1e-3)
    ### BEGIN HIDDEN TESTS
    weights, bias = trained(19, 50, [-4, 2, 6], 20, 13.0)
    observe("the row of weights for other data", weights, rtol=1e-3)
    observe("the bias for other data", bias, rtol=1e-3)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Make a loader with 48 rows in batches of 12, and print its `len`. Is that the n in the chapter's
# formula? A loader keeps its rows in its `dataset`.

# %% [markdown] role="hint"
# Standardized columns average zero, so only one parameter sets the mean prediction. What does
# `layer.parameters()` hand to the optimizer, and what happens to each of them?

# %% [markdown] role="reasoning"
# A batch's MSE stands in for the MSE of all the rows, so the decay is 2 alpha over the number of
# rows, however they are batched. The length of a loader counts batches, which made the penalty many
# times too strong. And ridge leaves the intercept free, so the bias goes in a group with no decay.


# %% role="alternative"
def train_ridge(layer, loader, alpha, learning_rate, epochs):
    rows = sum(len(inputs) for inputs, _ in loader)
    optimizer = torch.optim.SGD(layer.parameters(), lr=learning_rate)
    for inputs, targets in list(loader) * epochs:
        loss = ((layer(inputs) - targets) ** 2).mean() + alpha / rows * (layer.weight**2).sum()
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    return layer


# %% role="mistake" name="weight-decay-on-bias"
# The decay now has the right strength, but it still acts on the bias, and pulls every prediction
# toward zero. Ridge leaves the intercept free.
def train_ridge(layer, loader, alpha, learning_rate, epochs):
    decay = 2 * alpha / len(loader.dataset)
    optimizer = torch.optim.SGD(layer.parameters(), lr=learning_rate, weight_decay=decay)
    for inputs, targets in list(loader) * epochs:
        optimizer.zero_grad()
        nn.MSELoss()(layer(inputs), targets).backward()
        optimizer.step()


# %% role="mistake" name="batches-for-rows"
# The bias is free now, but the decay still depends on how the rows are batched. The n in the formula
# is neither the number of batches nor the size of one.
def train_ridge(layer, loader, alpha, learning_rate, epochs):
    decayed = {"params": [layer.weight], "weight_decay": 2 * alpha / len(loader)}
    optimizer = torch.optim.SGD([decayed, {"params": [layer.bias]}], lr=learning_rate)
    for inputs, targets in list(loader) * epochs:
        optimizer.zero_grad()
        nn.MSELoss()(layer(inputs), targets).backward()
        optimizer.step()


# %% role="mistake" name="batches-for-rows"
def train_ridge(layer, loader, alpha, learning_rate, epochs):
    decayed = {"params": [layer.weight], "weight_decay": 2 * alpha / loader.batch_size}
    optimizer = torch.optim.SGD([decayed, {"params": [layer.bias]}], lr=learning_rate)
    for inputs, targets in list(loader) * epochs:
        optimizer.zero_grad()
        nn.MSELoss()(layer(inputs), targets).backward()
        optimizer.step()


# %% role="mistake" name="bias-never-trained"
# The bias has not moved from where it started. Left out of the optimizer, it escapes the decay but
# also the training. It needs the one without the other.
def train_ridge(layer, loader, alpha, learning_rate, epochs):
    decay = 2 * alpha / len(loader.dataset)
    optimizer = torch.optim.SGD([layer.weight], lr=learning_rate, weight_decay=decay)
    for inputs, targets in list(loader) * epochs:
        optimizer.zero_grad()
        nn.MSELoss()(layer(inputs), targets).backward()
        optimizer.step()


# %% [markdown] exercise="fewest-sensors" points=3 section="regularization-paths"
# ## 7. The fewest sensors that will do
#
# A factory predicts the moisture of its paper from many sensors, and each one costs money to keep.
# It wants the shortest list of sensors that is accurate enough.
#
# Write `fewest_sensors(X_fit, y_fit, X_valid, y_valid, alphas, allowed)`. The two `X` are
# DataFrames. For each alpha, in a list that may come in any order, fit a lasso to the standardized
# fitting rows. It *qualifies* if its validation RMSE is at most `allowed`.
#
# Of the models that qualify, take the one with the fewest nonzero weights. If several have that few,
# take the one with the lowest validation RMSE. Return a pair: its alpha, and the list of the columns
# that it uses, in the table's order. If no model qualifies, return `None`.
#
# The same question arises in a clinic, so try it on the patients below. How many measurements does
# an RMSE of 56 points take? And one of 60?

# %% role="given"
X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
X_fit, y_fit, X_valid, y_valid = X[:300], y[:300], X[300:], y[300:]
alphas = [0.5, 1, 2, 5, 10, 15, 20, 30]


# %% role="answer"
def fewest_sensors(X_fit, y_fit, X_valid, y_valid, alphas, allowed):
    ### BEGIN SOLUTION
    qualified = []
    for alpha in alphas:
        model = make_pipeline(StandardScaler(), Lasso(alpha=alpha)).fit(X_fit, y_fit)
        rmse = root_mean_squared_error(y_valid, model.predict(X_valid))
        used = list(X_fit.columns[model[-1].coef_ != 0])
        if rmse <= allowed:
            qualified.append((len(used), rmse, alpha, used))
    if not qualified:
        return None
    _, _, alpha, used = min(qualified)  # Tuples compare by their first part, then their second.
    return alpha, used
    ### END SOLUTION


# %% role="test"
@check.exercise("fewest-sensors")
def _(observe):
    import numpy as np
    import pandas as pd

    def paper_mill(seed, effects):
        rng = np.random.default_rng(seed)
        signals = rng.normal(size=(160, 6))
        names = ["steam", "speed", "gap", "pulp", "draft", "hum"]
        X = pd.DataFrame((signals + 9) * [20, 60, 0.01, 0.3, 1, 8], columns=names)
        y = pd.Series(8 + signals @ effects + rng.normal(0, 0.3, 160))
        return X[:100], y[:100], X[100:], y[100:]

    def in_words(choice):
        return None if choice is None else f"alpha {float(choice[0]):g}: {', '.join(choice[1])}"

    mill, alphas = paper_mill(0, [-1.2, 0.3, 0.9, 0.12, 0, 0]), [0.01, 0.5, 0.2, 0.4, 0.06, 1.0]
    for allowed in (0.9, 0.55, 0.1):
        choice = fewest_sensors(*mill, alphas, allowed)
        observe(f"the choice when {allowed} is allowed", in_words(choice))
    ### BEGIN HIDDEN TESTS
    mill, alphas = paper_mill(27, [0, 0.15, -0.4, 0, 1.5, -1.0]), [0.55, 0.7, 0.02, 0.25, 1.25, 0.3]
    for case, allowed in enumerate((0.2, 0.45, 0.75, 1.0, 1.3, 1.9), 1):
        choice = fewest_sensors(*mill, alphas, allowed)
        observe(f"the choice for another mill (case {case})", in_words(choice))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# First print a small table, with a line for each alpha: its validation RMSE, and the columns that it
# uses. Make the choice by eye, and then write down the rule that you followed.

# %% [markdown] role="hint"
# The choice has three stages: who qualifies, who has the shortest list, and who is most accurate
# among those. Two different alphas can keep the very same sensors.

# %% [markdown] role="reasoning"
# Walking along the lasso's path trades accuracy for a shorter list, and the factory has said how
# much accuracy it needs. Among alphas that keep equally few sensors, the larger ones only shrink the
# same weights further, which saves no money, so validation breaks the tie.


# %% role="alternative"
def fewest_sensors(X_fit, y_fit, X_valid, y_valid, alphas, allowed):
    mean, std = X_fit.mean(), X_fit.std(ddof=0)
    table = pd.DataFrame(index=alphas, columns=["count", "rmse"], dtype=float)
    used = {}
    for alpha in alphas:
        lasso = Lasso(alpha, tol=1e-8).fit((X_fit - mean) / std, y_fit)
        used[alpha] = X_fit.columns[np.flatnonzero(lasso.coef_)]
        errors = y_valid - lasso.predict((X_valid - mean) / std)
        table.loc[alpha] = len(used[alpha]), np.sqrt((errors**2).mean())
    ranked = table[table["rmse"] <= allowed].sort_values(["count", "rmse"]).index
    return [ranked[0], used[ranked[0]]] if len(ranked) else None


# %% role="mistake" name="unscaled-features"
# The lasso saw the raw readings, so it favors the sensors whose numbers happen to be large. The
# factory would throw out a good sensor because of its unit.
def fewest_sensors(X_fit, y_fit, X_valid, y_valid, alphas, allowed):
    qualified = []
    for alpha in alphas:
        model = Lasso(alpha).fit(X_fit, y_fit)
        rmse = root_mean_squared_error(y_valid, model.predict(X_valid))
        used = list(X_fit.columns[model.coef_ != 0])
        if rmse <= allowed:
            qualified.append((len(used), rmse, alpha, used))
    return min(qualified)[2:] if qualified else None


# %% role="mistake" name="most-accurate-for-shortest"
# You returned the most accurate model. The factory gains nothing from accuracy beyond what it asked
# for, and pays for every sensor.
def fewest_sensors(X_fit, y_fit, X_valid, y_valid, alphas, allowed):
    qualified = []
    for alpha in alphas:
        model = make_pipeline(StandardScaler(), Lasso(alpha)).fit(X_fit, y_fit)
        rmse = root_mean_squared_error(y_valid, model.predict(X_valid))
        if rmse <= allowed:
            qualified.append((rmse, alpha, list(X_fit.columns[model[-1].coef_ != 0])))
    return min(qualified)[1:] if qualified else None


# %% role="mistake" name="tie-not-broken"
# Your list of sensors is the shortest, but another alpha keeps just as few and predicts better.
# Among equally short lists, the validation RMSE decides.
def fewest_sensors(X_fit, y_fit, X_valid, y_valid, alphas, allowed):
    for alpha in sorted(alphas, reverse=True):
        model = make_pipeline(StandardScaler(), Lasso(alpha)).fit(X_fit, y_fit)
        if root_mean_squared_error(y_valid, model.predict(X_valid)) <= allowed:
            return alpha, list(X_fit.columns[model[-1].coef_ != 0])
    return None


# %% [markdown]
# ## Quiz
#
# Answer each question with one letter, in quotes.

# %% [markdown] quiz="what-must-happen" section="regularization-ridge"
# ### Question 1
#
# You raise ridge's alpha from 1 to 100 and refit on the same rows. Which of these **cannot** happen?
#
# - **a.** One of the weights grows in size.
# - **b.** The validation RMSE rises.
# - **c.** The training RMSE falls.
# - **d.** One of the weights changes its sign.

# %% [markdown] role="key" answer="c"
# - **a.** It can. The sum of the squared weights must shrink, but one weight may grow as it takes
#   over the work of correlated ones.
# - **b.** It can. Past the bottom of the valley, more penalty means more underfitting.
# - **c.** A stronger penalty gives up fit on the training rows in return for smaller weights. That
#   is why training error cannot choose alpha.
# - **d.** It can. When two correlated features stop canceling each other, one of them often crosses
#   zero.

# %% [markdown] quiz="every-row-twice" section="regularization-alpha-scales"
# ### Question 2
#
# By accident, every row of a standardized training table appears twice. You fit scikit-learn's
# `Ridge(alpha=10)` and `Lasso(alpha=1)`. Whose weights differ from those fitted to the clean table?
#
# - **a.** Only ridge's.
# - **b.** Only the lasso's.
# - **c.** Those of both.
# - **d.** Those of neither.

# %% [markdown] role="key" answer="a"
# - **a.** Ridge's misfit is a sum, which doubles while the penalty stays put, so it acts like an
#   alpha of 5. The lasso's misfit is a mean, which does not change.
# - **b.** Look at the first term of each cost. Does repeating every row change a mean?
# - **c.** The two costs do not treat the number of rows alike. One of them divides by it.
# - **d.** That is true of least squares. With a penalty, it matters whether the misfit grows while
#   the penalty does not.

# %% [markdown] quiz="shrink-two-weights" section="regularization-lasso"
# ### Question 3
#
# Two standardized, uncorrelated features have least-squares weights of 6 and −1. What weights does
# `Lasso(alpha=2)` give them?
#
# - **a.** 6 and 0
# - **b.** 4 and −3
# - **c.** 3 and −0.5
# - **d.** 4 and 0

# %% [markdown] role="key" answer="d"
# - **a.** The lasso does not just select. The features that it keeps pay the charge too.
# - **b.** That moves the second weight away from zero, which would raise both the misfit and the
#   penalty.
# - **c.** Multiplying every weight by the same fraction is what ridge does to uncorrelated features.
# - **d.** Each weight moves 2 toward zero, and stops if it gets there.

# %% [markdown] quiz="shifted-target" section="regularization-intercept"
# ### Question 4
#
# A pipeline of `StandardScaler` and `Ridge` predicts temperatures in degrees Celsius. You add 273 to
# every target, to get kelvins, and refit with the same alpha. What changes?
#
# - **a.** The weights shrink further, to offset the larger intercept.
# - **b.** The intercept rises by 273, and the weights stay.
# - **c.** The intercept rises by somewhat less than 273.
# - **d.** The weights grow, to reach the larger targets.

# %% [markdown] role="key" answer="b"
# - **a.** There is no shared budget for the intercept to use up. Look at what the penalty's sum runs
#   over.
# - **b.** The intercept is free, so it absorbs the whole shift. Where the target's zero lies makes
#   no difference to the fit.
# - **c.** That would happen if the intercept were charged like a weight, and the predictions would
#   then run too cold.
# - **d.** Standardized columns average zero, so no choice of weights can raise all the predictions
#   together.

# %% [markdown] quiz="where-a-penalty-helps" section="regularization-california"
# ### Question 5
#
# Each line describes a least-squares model. For which is a well-chosen ridge penalty likely to raise
# the validation $R^2$ the most?
#
# - **a.** 8 features and 50,000 rows; $R^2$ is 0.30 in training and 0.30 in validation.
# - **b.** 8 features and 50,000 rows; $R^2$ is 0.95 in training and 0.95 in validation.
# - **c.** 90 features and 120 rows; $R^2$ is 0.95 in training and 0.30 in validation.
# - **d.** 90 features and 50,000 rows; $R^2$ is 0.61 in training and 0.60 in validation.

# %% [markdown] role="key" answer="c"
# - **a.** This score is low on the training rows too. The model needs better features, and a penalty
#   can only make it stiffer.
# - **b.** A high training score is no sign of overfitting when held-out rows confirm it.
# - **c.** Few rows for each weight, and a wide gap, mean high variance. That is what a penalty cuts.
# - **d.** The number of features matters only against the number of rows. These weights are already
#   well settled, as the tiny gap shows.
