# %% [markdown]
# # Validation: exercises
#
# These go with the chapter *Validation: can you trust the score?* You will cross-validate with the
# library and without it, build a pipeline for a messy table, stop three leaks, and choose folds
# that fit the job. All the data are simulated.

# %% role="setup"
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, root_mean_squared_error
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler

# %% [markdown] exercise="typical-and-worst" points=2 section="validation-cross-validation"
# ## 1. A typical fold, and the worst
#
# A forester predicts the timber in a tree from the width of its trunk. The file lists the trees
# from thinnest to thickest, but the model will meet trees of every size.
#
# Write `fold_maes(model, X, y, seed)`. Cross-validate `model` on four folds, dealt at random by
# `KFold` with `random_state=seed`. Return a pair of errors in the target's unit: the mean of the
# four MAEs, and the MAE of the worst fold.
#
# Then try it on the trees below with a `LinearRegression`.

# %% role="given"
rng = np.random.default_rng(0)
width = np.sort(rng.uniform(20, 70, size=(80, 1)), axis=0)  # centimeters
timber = 0.0008 * width[:, 0] ** 2 * rng.normal(1, 0.1, size=80)  # cubic meters


# %% role="answer"
def fold_maes(model, X, y, seed):
    ### BEGIN SOLUTION
    folds = KFold(n_splits=4, shuffle=True, random_state=seed)
    maes = -cross_val_score(model, X, y, cv=folds, scoring="neg_mean_absolute_error")
    return maes.mean(), maes.max()
    ### END SOLUTION


# %% role="test"
@check.exercise("typical-and-worst")
def _(observe):
    import numpy as np
    from sklearn.dummy import DummyRegressor
    from sklearn.linear_model import LinearRegression

    rng = np.random.default_rng(1)
    width = np.sort(rng.uniform(20, 70, size=(60, 1)), axis=0)
    timber = 0.0008 * width[:, 0] ** 2 * rng.normal(1, 0.1, size=60)
    typical, worst = fold_maes(LinearRegression(), width, timber, seed=3)
    observe("the mean MAE", typical)
    observe("the MAE of the worst fold", worst)
    ### BEGIN HIDDEN TESTS
    X = rng.normal(size=(48, 3))
    y = X @ [4, -2, 1] + rng.normal(size=48)
    for case, model in enumerate([DummyRegressor(), LinearRegression()], 1):
        observe(f"the pair for other data (case {case})", fold_maes(model, X, y, seed=10 + case))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Make the folds first, as an object, and hand them to `cross_val_score`. The scorer for MAE is
# named in the same way as the one for RMSE.

# %% [markdown] role="hint"
# Print the four scores before you summarize them. Could those be errors in cubic meters? Which of
# them belongs to the worst fold?

# %% [markdown] role="reasoning"
# Shuffling gives every fold trees of every size, as real use will. The scorer returns each MAE with
# its sign flipped, so flip it back at once. After that the numbers behave like any errors, and the
# worst is the largest.


# %% role="alternative"
def fold_maes(model, X, y, seed):
    maes = []
    for fit, held in KFold(4, shuffle=True, random_state=seed).split(X):
        maes.append(np.abs(y[held] - model.fit(X[fit], y[fit]).predict(X[held])).mean())
    return [sum(maes) / 4, max(maes)]


# %% role="mistake" name="neg-scorer-sign"
# These errors are negative, which no MAE can be. A `neg_` scorer flips the sign so that higher is
# better. Flip it back before you summarize.
def fold_maes(model, X, y, seed):
    folds = KFold(4, shuffle=True, random_state=seed)
    scores = cross_val_score(model, X, y, cv=folds, scoring="neg_mean_absolute_error")
    return scores.mean(), scores.min()


# %% role="mistake" name="neg-scorer-sign"
def fold_maes(model, X, y, seed):
    folds = KFold(4, shuffle=True, random_state=seed)
    scores = cross_val_score(model, X, y, cv=folds, scoring="neg_mean_absolute_error")
    return scores.mean(), scores.max()


# %% role="mistake" name="best-for-worst"
# The mean is right, but the second number is the best fold. The highest `neg_` score is the
# smallest error.
def fold_maes(model, X, y, seed):
    folds = KFold(4, shuffle=True, random_state=seed)
    scores = cross_val_score(model, X, y, cv=folds, scoring="neg_mean_absolute_error")
    return -scores.mean(), -scores.max()


# %% role="mistake" name="unshuffled-folds"
# The folds were cut in file order, so one holds all the thinnest trees and another all the
# thickest. That tests the model on sizes that it never saw. Neither `cv=4` nor a plain `KFold`
# shuffles.
def fold_maes(model, X, y, seed):
    maes = -cross_val_score(model, X, y, cv=4, scoring="neg_mean_absolute_error")
    return maes.mean(), maes.max()


# %% [markdown] exercise="out-of-fold" points=2 section="validation-cross-validation"
# ## 2. Cross-validation from scratch
#
# In a cross-validation, every row is predicted once, by a model that was fitted without it. Keep
# those predictions, and you have an honest residual for every training row.
#
# Write `out_of_fold(model, X, y, fold)`, with a loop of your own and nothing from
# `sklearn.model_selection`. `X`, `y` and `fold` are NumPy arrays, and `fold[i]` is the number of the
# fold that row `i` belongs to. The folds are numbered from 0 with no gaps, and may differ in size.
# Return a one-dimensional array with each row's prediction, **in the order of the rows**.
#
# Leave the caller's `model` unfitted. `clone(model)` makes a fresh copy with the same settings.


# %% role="answer"
def out_of_fold(model, X, y, fold):
    ### BEGIN SOLUTION
    predictions = np.zeros(len(y))
    for number in np.unique(fold):
        held_out = fold == number
        fitted = clone(model).fit(X[~held_out], y[~held_out])
        predictions[held_out] = fitted.predict(X[held_out])
    return predictions
    ### END SOLUTION


# %% role="test"
@check.exercise("out-of-fold", without="sklearn.model_selection")
def _(observe):
    import numpy as np
    from sklearn.linear_model import LinearRegression

    hours = np.array([[1.0], [2.0], [3.0], [4.0], [5.0], [6.0], [7.0]])
    marks, fold = np.array([52, 55, 63, 61, 74, 72, 85]), np.array([2, 0, 1, 0, 2, 1, 0])
    model = LinearRegression()
    observe("the array of predictions", out_of_fold(model, hours, marks, fold))
    observe("whether the caller's model is still unfitted", not hasattr(model, "coef_"))
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(20)
    X, y, fold = rng.normal(size=(30, 2)), rng.normal(5, 2, size=30), rng.permutation(30) % 7
    predictions = out_of_fold(LinearRegression(fit_intercept=False), X, y, fold)
    observe("the array of predictions for other data", predictions)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# `fold == 0` is an array of `True` and `False` that picks out the first fold's rows, and `~` turns
# it into all the others.

# %% [markdown] role="hint"
# Make an array of the full length before the loop. The mask that picked a fold's rows can also say
# where their predictions go.

# %% [markdown] role="reasoning"
# Each round fits a fresh copy, so nothing learned in one round reaches another. Writing through the
# mask keeps every prediction beside its own target. scikit-learn offers the same thing as
# `cross_val_predict`.


# %% role="alternative"
def out_of_fold(model, X, y, fold):
    fits = [clone(model).fit(X[fold != k], y[fold != k]) for k in range(fold.max() + 1)]
    return [fits[k].predict([row])[0] for row, k in zip(X, fold, strict=True)]


# %% role="mistake" name="fold-order"
# The predictions are right, but they are listed fold by fold, so they no longer line up with `y`.
# Put each one back at its own row.
def out_of_fold(model, X, y, fold):
    fits = [clone(model).fit(X[fold != k], y[fold != k]) for k in range(fold.max() + 1)]
    return np.concatenate([fit.predict(X[fold == k]) for k, fit in enumerate(fits)])


# %% role="mistake" name="fitted-on-all-rows"
# Each row was predicted by a model that had been fitted to it. Every round needs its own fit, with
# that round's fold left out.
def out_of_fold(model, X, y, fold):
    return clone(model).fit(X, y).predict(X)


# %% role="mistake" name="integer-array"
# Your predictions have lost their decimals. These targets are whole numbers, so an array made in
# the image of `y`, as by `np.zeros_like`, can hold only whole numbers.
def out_of_fold(model, X, y, fold):
    predictions = np.zeros_like(y)
    for k in np.unique(fold):
        predictions[fold == k] = clone(model).fit(X[fold != k], y[fold != k]).predict(X[fold == k])
    return predictions


# %% role="mistake" name="changed-the-input"
# The predictions are right, but you fitted the caller's own model, and left it holding the last
# round's coefficients. Fit a copy in each round.
def out_of_fold(model, X, y, fold):
    predictions = np.zeros(len(y))
    for k in np.unique(fold):
        predictions[fold == k] = model.fit(X[fold != k], y[fold != k]).predict(X[fold == k])
    return predictions


# %% [markdown] exercise="bike-pipeline" points=2 section="validation-missing"
# ## 3. One object for a messy table
#
# A shop prices used bikes. Write `bike_model()`, which returns an **unfitted** pipeline that can be
# fitted to a DataFrame like `bikes` below, and ends in a `LinearRegression`.
#
# - `age` and `km` are numbers with holes. Fill each hole with the column's training median, and
#   give the model a column that records where you did so: sellers of worn bikes tend to "forget".
# - `kind` is a word, and `frame` is a code for the material: 1 is steel, 2 is carbon and 3 is
#   aluminum. Each kind and each material needs a coefficient of its own.
# - `ticket` is the shop's serial number, and must play no part.
# - A kind that was not in the training rows must still get a price.

# %% role="given"
bikes = pd.DataFrame(
    {
        "ticket": [301, 302, 303, 304, 305],
        "age": [2, 7, np.nan, 1, 4],
        "km": [1500, np.nan, 4200, 300, 2600],
        "kind": ["road", "city", "city", "mountain", "road"],
        "frame": [2, 1, 3, 3, 1],
    }
)


# %% role="answer"
def bike_model():
    ### BEGIN SOLUTION
    prepare = make_column_transformer(
        (SimpleImputer(strategy="median", add_indicator=True), ["age", "km"]),
        (OneHotEncoder(handle_unknown="ignore"), ["kind", "frame"]),
    )
    return make_pipeline(prepare, LinearRegression())
    ### END SOLUTION


# %% role="test"
@check.exercise("bike-pipeline")
def _(observe):
    import numpy as np
    import pandas as pd

    def shop(seed):
        rng = np.random.default_rng(seed)
        age, km = rng.exponential(3, size=160), rng.exponential(1000, size=160)
        kind, frame = rng.integers(3, size=160), rng.integers(1, 4, size=160)
        price = 900 - 25 * age - 0.1 * km + 90 * kind + 400 * (frame == 2) + rng.normal(0, 40, 160)
        age[::7], km[km > 1800] = np.nan, np.nan
        kinds = np.array(["road", "city", "mountain"])[kind]
        table = {"ticket": range(160), "age": age, "km": km, "kind": kinds, "frame": frame}
        return pd.DataFrame(table), price

    bikes, price = shop(2)
    model = bike_model().fit(bikes[:145], price[:145])
    observe("the array of prices for 15 new bikes", model.predict(bikes[145:]), rtol=1e-3)
    tandem = model.predict(bikes[145:146].assign(kind="tandem"))
    observe("whether a tandem gets a price", np.isfinite(tandem).all())
    ### BEGIN HIDDEN TESTS
    bikes, price = shop(30)
    model = bike_model().fit(bikes[:140], price[:140])
    observe("the array of prices in another shop", model.predict(bikes[140:]), rtol=1e-3)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# There are two paths through this table. Decide which path each column takes by what its values
# mean, and not by how they are stored.

# %% [markdown] role="hint"
# Read the defaults of `SimpleImputer` and `OneHotEncoder`: three of them are not what the shop
# asked for. What does a column transformer do with a column that you do not list?

# %% [markdown] role="reasoning"
# The frame code looks like a number, but carbon is not halfway between steel and aluminum, so it is
# encoded like a word. The ticket is dropped by not being listed. Because the medians and categories
# are learned inside the pipeline, it is safe to cross-validate as it stands.


# %% role="alternative"
def bike_model():
    numbers = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    prepare = make_column_transformer(
        (OneHotEncoder(drop="first"), ["frame"]),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["kind"]),
        ("drop", ["ticket"]),
        remainder=numbers,
    )
    return make_pipeline(prepare, LinearRegression())


# %% role="mistake" name="code-taken-for-a-number"
# `frame` went in as a number, which forces carbon's price to lie halfway between those of steel and
# aluminum. Its values are only names.
def bike_model():
    prepare = make_column_transformer(
        (SimpleImputer(strategy="median", add_indicator=True), ["age", "km", "frame"]),
        (OneHotEncoder(handle_unknown="ignore"), ["kind"]),
    )
    return make_pipeline(prepare, LinearRegression())


# %% role="mistake" name="holes-not-marked"
# The holes are filled, but the model is not told where they were. It takes a bike with a hidden
# mileage for a typical one, when it is probably worn.
def bike_model():
    prepare = make_column_transformer(
        (SimpleImputer(strategy="median"), ["age", "km"]),
        (OneHotEncoder(handle_unknown="ignore"), ["kind", "frame"]),
    )
    return make_pipeline(prepare, LinearRegression())


# %% role="mistake" name="unknown-category"
# The encoder raised an error at a kind of bike that it had never met, as it does by default. Tell
# it what to do with unknown categories.
def bike_model():
    prepare = make_column_transformer(
        (SimpleImputer(strategy="median", add_indicator=True), ["age", "km"]),
        (OneHotEncoder(), ["kind", "frame"]),
    )
    return make_pipeline(prepare, LinearRegression())


# %% [markdown] exercise="leaky-preparation" points=2 section="validation-categories"
# ## 4. Mend the preparation
#
# `prepare` takes a DataFrame of taxi rides, with the columns `km` and `weather`. The first `n_train`
# rows are for training and the rest are for testing. It should return a pair of arrays, one for each
# set, ready for a model. Both should have the same columns:
#
# - first the z-score of `km`, as `StandardScaler` computes it;
# - then one 0-or-1 column for each kind of weather in the training rows, in alphabetical order. Any
#   other weather gets all zeros.
#
# The code below runs, and often even returns the right shapes. But the test rows teach it something
# in **two** places. Mend both.


# %% role="starter"
def prepare(rides, n_train):
    km = StandardScaler().fit_transform(rides[["km"]])
    train, test = rides[:n_train], rides[n_train:]
    encoder = OneHotEncoder(sparse_output=False)
    train_weather = encoder.fit_transform(train[["weather"]])
    test_weather = encoder.fit_transform(test[["weather"]])
    return np.hstack([km[:n_train], train_weather]), np.hstack([km[n_train:], test_weather])


# %% role="answer"
def prepare(rides, n_train):
    ### BEGIN SOLUTION
    train, test = rides[:n_train], rides[n_train:]
    columns = make_column_transformer(
        (StandardScaler(), ["km"]),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["weather"]),
    )
    return columns.fit_transform(train), columns.transform(test)
    ### END SOLUTION


# %% role="test"
@check.exercise("leaky-preparation")
def _(observe):
    import numpy as np
    import pandas as pd

    weather = ["sun", "rain", "fog", "sun", "rain", "rain", "snow", "sun"]
    rides = pd.DataFrame({"km": [2.0, 5.5, 3.0, 8.0, 1.5, 12.0, 4.0, 20.0], "weather": weather})
    train, test = map(np.asarray, prepare(rides, 5))
    observe("the `km` column of the training array", train[:, 0])
    observe("the `km` column of the test array", test[:, 0])
    observe("the weather part of the training array", train[:, 1:])
    observe("the weather part of the test array", test[:, 1:])
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(40)
    weather = [*rng.permutation(["wind", "sun", "hail", "rain"] * 3), "wind", "fog", "rain", "wind"]
    rides = pd.DataFrame({"km": rng.exponential(6, size=16), "weather": weather})
    train, test = map(np.asarray, prepare(rides, 12))
    observe("the `km` column for other rides", [train[:, 0], test[:, 0]])
    observe("the weather part for other rides", [train[:, 1:], test[:, 1:]])
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Find every call that learns something, and write down which rows it sees.

# %% [markdown] role="hint"
# Split first. After that, each transformer learns once and is applied twice. What should the
# encoder do when the test rows bring snow?

# %% [markdown] role="reasoning"
# Scaling the whole table let the test rides shift the mean and the standard deviation: a small
# leak. Refitting the encoder was worse, because it changed what the columns mean. Rain moved into
# the column where the model keeps its coefficient for fog, and no error was raised.


# %% role="alternative"
def prepare(rides, n_train):
    train = rides.iloc[:n_train]
    z = (rides["km"] - train["km"].mean()) / train["km"].std(ddof=0)
    kinds = [rides["weather"] == kind for kind in sorted(set(train["weather"]))]
    return np.split(np.column_stack([z, *kinds]), [n_train])


# %% role="mistake" name="scaled-before-split"
# The encoder is mended. But the scaler still learns its mean and standard deviation from the whole
# table, test rides included.
def prepare(rides, n_train):
    km = StandardScaler().fit_transform(rides[["km"]])
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    weather = encoder.fit(rides[["weather"]][:n_train]).transform(rides[["weather"]])
    return np.split(np.hstack([km, weather]), [n_train])


# %% role="mistake" name="encoder-refitted-on-test"
# The scaler is mended. But the encoder still learns a new list of categories from the test rows, so
# the same column means one kind of weather in training and another in testing.
def prepare(rides, n_train):
    scaler = StandardScaler().fit(rides[["km"]][:n_train])
    encoder = OneHotEncoder(sparse_output=False)
    return [
        np.hstack([scaler.transform(part[["km"]]), encoder.fit_transform(part[["weather"]])])
        for part in (rides[:n_train], rides[n_train:])
    ]


# %% role="mistake" name="encoded-before-split"
# The two sets now agree, but the encoder learned its list from the whole table. Weather that occurs
# only in the test rows has a column, which no model in real use could have had.
def prepare(rides, n_train):
    km = StandardScaler().fit(rides[["km"]][:n_train]).transform(rides[["km"]])
    weather = OneHotEncoder(sparse_output=False).fit_transform(rides[["weather"]])
    return np.split(np.hstack([km, weather]), [n_train])


# %% role="mistake" name="scaler-refitted-on-test"
# The test rides are now scaled by their own mean and standard deviation, so the same distance gets
# different z-scores in the two sets. They must be measured with the training rows' ruler.
def prepare(rides, n_train):
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    encoder.fit(rides[["weather"]][:n_train])
    return [
        np.hstack([StandardScaler().fit_transform(p[["km"]]), encoder.transform(p[["weather"]])])
        for p in (rides[:n_train], rides[n_train:])
    ]


# %% role="mistake" name="unknown-category"
# The encoder now learns from the training rows alone, which is right. But it raises an error at
# weather that it has never met. Tell it what to do with unknown categories.
def prepare(rides, n_train):
    columns = make_column_transformer(
        (StandardScaler(), ["km"]), (OneHotEncoder(sparse_output=False), ["weather"])
    )
    return columns.fit_transform(rides[:n_train]), columns.transform(rides[n_train:])


# %% [markdown] exercise="choose-then-measure" points=3 section="validation-test-tuning"
# ## 5. Choose, then measure
#
# A baker models the height of a loaf from the hours that the dough rose, and wants two things from
# you: the best degree for a polynomial, and an error that can be quoted to others.
#
# Write `choose_degree(X_train, y_train, X_test, y_test, degrees, folds)`. The first four are NumPy
# arrays, `degrees` is a list, and `folds` is a `KFold`. Each candidate is `PolynomialFeatures` of
# one degree followed by `LinearRegression`. The winner has the lowest mean RMSE over `folds`. Return
# three things:
#
# 1. the winning degree;
# 2. its cross-validated RMSE;
# 3. the test RMSE of the model that you would hand over, which has learned from every training row.
#
# It is up to you to give each set of rows its proper job.


# %% role="answer"
def choose_degree(X_train, y_train, X_test, y_test, degrees, folds):
    ### BEGIN SOLUTION
    search = GridSearchCV(
        make_pipeline(PolynomialFeatures(), LinearRegression()),
        {"polynomialfeatures__degree": degrees},
        cv=folds,
        scoring="neg_root_mean_squared_error",
    ).fit(X_train, y_train)
    test_rmse = root_mean_squared_error(y_test, search.predict(X_test))
    return search.best_params_["polynomialfeatures__degree"], -search.best_score_, test_rmse
    ### END SOLUTION


# %% role="test"
@check.exercise("choose-then-measure")
def _(observe):
    import numpy as np
    from sklearn.model_selection import KFold

    def loaves(seed):
        rng = np.random.default_rng(seed)
        hours = rng.uniform(0, 3, size=(52, 1))
        height = 6 + 5 * np.sin(1.1 * hours[:, 0]) + rng.normal(0, 0.8, size=52)
        return hours[:40], height[:40], hours[40:], height[40:]

    folds = KFold(4, shuffle=True, random_state=0)
    degree, cv_rmse, test_rmse = choose_degree(*loaves(1), [1, 2, 3, 4], folds)
    observe("the winning degree", degree)
    observe("the cross-validated RMSE", cv_rmse)
    observe("the test RMSE", test_rmse)
    ### BEGIN HIDDEN TESTS
    folds = KFold(3, shuffle=True, random_state=5)
    observe("the result for other loaves", choose_degree(*loaves(51), [3, 1, 4], folds))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Would your winning degree change if someone swapped the test rows for others? It should not.

# %% [markdown] role="hint"
# A grid search does the choosing and the final fit for you. If you write the loop yourself, watch
# the sign of the scores, and remember that `cross_val_score` leaves you with no fitted model.

# %% [markdown] role="reasoning"
# The training rows do all the choosing, and the test rows are touched once, by the winner. In the
# check, another degree happens to score better on the twelve test loaves. Switching to it would give
# a nicer number, and that number would no longer be an honest estimate.


# %% role="alternative"
def choose_degree(X_train, y_train, X_test, y_test, degrees, folds):
    def rmse(degree, X_fit, y_fit, X_held, y_held):
        model = make_pipeline(StandardScaler(), PolynomialFeatures(degree), LinearRegression())
        return root_mean_squared_error(y_held, model.fit(X_fit, y_fit).predict(X_held))

    rounds = [(X_train[a], y_train[a], X_train[b], y_train[b]) for a, b in folds.split(X_train)]
    cv_rmse, degree = min((np.mean([rmse(d, *rows) for rows in rounds]), d) for d in degrees)
    return degree, cv_rmse, rmse(degree, X_train, y_train, X_test, y_test)


# %% role="mistake" name="tuned-on-test"
# The test rows had a say in choosing the degree. The winner is then partly the luckiest on those
# rows, and its test RMSE flatters it. Choose with the training rows alone.
def choose_degree(X_train, y_train, X_test, y_test, degrees, folds):
    results, scoring = [], "neg_root_mean_squared_error"
    for degree in degrees:
        model = make_pipeline(PolynomialFeatures(degree), LinearRegression()).fit(X_train, y_train)
        cv_rmse = -cross_val_score(model, X_train, y_train, cv=folds, scoring=scoring).mean()
        results.append((degree, cv_rmse, root_mean_squared_error(y_test, model.predict(X_test))))
    return min(results, key=lambda result: result[2])


# %% role="mistake" name="neg-scorer-sign"
# A `neg_` score was used as if it were an error. Its sign is flipped, so it is never positive, and
# the lowest one belongs to the worst model.
def choose_degree(X_train, y_train, X_test, y_test, degrees, folds):
    results, scoring = [], "neg_root_mean_squared_error"
    for degree in degrees:
        model = make_pipeline(PolynomialFeatures(degree), LinearRegression()).fit(X_train, y_train)
        score = cross_val_score(model, X_train, y_train, cv=folds, scoring=scoring).mean()
        results.append((degree, score, root_mean_squared_error(y_test, model.predict(X_test))))
    return min(results, key=lambda result: result[1])


# %% role="mistake" name="neg-scorer-sign"
def choose_degree(X_train, y_train, X_test, y_test, degrees, folds):
    model = make_pipeline(PolynomialFeatures(), LinearRegression())
    grid, scoring = {"polynomialfeatures__degree": degrees}, "neg_root_mean_squared_error"
    search = GridSearchCV(model, grid, cv=folds, scoring=scoring).fit(X_train, y_train)
    test_rmse = root_mean_squared_error(y_test, search.predict(X_test))
    return degrees[search.best_index_], search.best_score_, test_rmse


# %% [markdown] exercise="only-the-past" points=3 section="validation-leakage"
# ## 6. A feature that knows only the past
#
# A chain of cafés predicts each day's sales on the evening before. A café's average sales would be
# a fine feature, but an average over the whole table contains the very day being predicted.
#
# Write `usual_sales(records)`. `records` is a DataFrame with the columns `cafe`, `day` (a whole
# number) and `sales`. It has at most one row for each café and day, in no particular order. For each
# row, work out the mean of all the sales figures **of that café** that would be known on the evening
# before. Use `np.nan` if there are none.
#
# Return an array or a Series in the order of the rows, and do not change `records`. A plain loop is
# fast enough.


# %% role="answer"
def usual_sales(records):
    ### BEGIN SOLUTION
    means = []
    for cafe, day in zip(records["cafe"], records["day"], strict=True):
        known = (records["cafe"] == cafe) & (records["day"] < day)
        means.append(records.loc[known, "sales"].mean())  # NaN when there are no rows
    return np.array(means)
    ### END SOLUTION


# %% role="test"
@check.exercise("only-the-past")
def _(observe):
    import numpy as np
    import pandas as pd

    records = pd.DataFrame(
        {
            "cafe": ["park", "dock", "park", "park", "dock", "park", "dock"],
            "day": [3, 2, 1, 6, 5, 2, 1],
            "sales": [340.0, 810.0, 300.0, 420.0, 700.0, 380.0, 760.0],
        }
    )
    before = records.copy()
    observe("the feature", usual_sales(records))
    observe("whether `records` is unchanged", records.equals(before))
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(60)
    table = {"cafe": ["mall", "zoo", "pier"] * 12, "day": np.arange(36) // 3}
    records = pd.DataFrame(table).assign(sales=rng.normal(500, 90, size=36))
    records = records.sample(28, random_state=6).reset_index(drop=True)
    observe("the feature for other cafés", usual_sales(records))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Work out the first row of the check's table by hand. Which rows of the table had already happened
# on the evening before the park café's day 3?

# %% [markdown] role="hint"
# For each row, build a mask from two conditions joined by `&`, each in parentheses. Being higher up
# in the table does not make a row earlier.

# %% [markdown] role="reasoning"
# The feature is built from targets, and yet it is no leak, because each value could have been
# computed at the moment of predicting. A café's first day has no history, just as in real use, and
# an imputer can deal with that hole. To validate a model like this, hold out later days.


# %% role="alternative"
def usual_sales(records):
    by_cafe = records.sort_values("day").groupby("cafe")["sales"]
    return by_cafe.transform(lambda sales: sales.shift().expanding().mean()).loc[records.index]


# %% role="mistake" name="own-target-in-feature"
# Each row's own sales are part of its average, so the feature contains the answer. On a café's
# first day it is the answer. That figure is not known the evening before.
def usual_sales(records):
    by_cafe = records.sort_values("day").groupby("cafe")["sales"]
    return by_cafe.transform(lambda sales: sales.expanding().mean()).loc[records.index]


# %% role="mistake" name="own-target-in-feature"
def usual_sales(records):
    return records.groupby("cafe")["sales"].transform("mean")


# %% role="mistake" name="future-in-feature"
# You left out the row's own sales, but some later days still count toward its average. Go by the
# `day` column: the table is not in order of time.
def usual_sales(records):
    by_cafe = records.groupby("cafe")["sales"]
    return by_cafe.transform(lambda sales: sales.shift().expanding().mean())


# %% role="mistake" name="future-in-feature"
def usual_sales(records):
    by_cafe = records.groupby("cafe")["sales"]
    return (by_cafe.transform("sum") - records["sales"]) / (by_cafe.transform("size") - 1)


# %% [markdown] exercise="new-farms" points=3 section="validation-groups"
# ## 7. Which model for a new farm?
#
# A seed company has the yields of many fields on a few farms. It will sell its forecast to farms
# that are **not in the data**. Rainfall and altitude are measured once for each farm, so a flexible
# model can use them to recognize a farm without learning anything about farming.
#
# Write `best_for_new_farms(models, X, y, farm)`. `models` is a dict from names to unfitted models.
# The other three are NumPy arrays, and `farm` holds the number of each row's farm. Cross-validate in
# the way that matches the company's plan, with **as many folds as there are farms**. Return a pair:
#
# 1. a dict from each name to the mean of that model's RMSEs over the folds;
# 2. the name of the model that the company should use.
#
# Then try it on the data below. Would shuffled folds have picked the same model?

# %% role="given"
rng = np.random.default_rng(7)
farm = rng.integers(8, size=160)
X = np.column_stack([rng.uniform(-2, 2, size=160), rng.normal(size=(8, 2))[farm]])  # z-scores
y = 7 + X[:, 0] + 0.5 * X[:, 1] + rng.normal(0, 1, size=8)[farm] + rng.normal(0, 0.3, size=160)
models = {
    "line": LinearRegression(),
    "cubic": make_pipeline(PolynomialFeatures(3), LinearRegression()),
}


# %% role="answer"
def best_for_new_farms(models, X, y, farm):
    ### BEGIN SOLUTION
    folds = GroupKFold(n_splits=len(np.unique(farm)))
    rmses = {}
    for name, model in models.items():
        scores = cross_val_score(
            model, X, y, cv=folds, groups=farm, scoring="neg_root_mean_squared_error"
        )
        rmses[name] = -scores.mean()
    return rmses, min(rmses, key=rmses.get)
    ### END SOLUTION


# %% role="test"
@check.exercise("new-farms")
def _(observe):
    import numpy as np
    from sklearn.dummy import DummyRegressor
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures

    def contest(seed, n_farms, bend):
        rng = np.random.default_rng(seed)
        farm = rng.permutation(100) % n_farms
        X = np.column_stack([rng.uniform(-2, 2, size=100), rng.normal(size=(n_farms, 1))[farm]])
        y = 7 + 2 * X[:, 0] - bend * X[:, 0] ** 2 + rng.normal(size=n_farms)[farm]
        curve = make_pipeline(PolynomialFeatures(2), LinearRegression())
        models = {"mean": DummyRegressor(), "line": LinearRegression(), "curve": curve}
        return models, X, y + rng.normal(0, 0.3, size=100), 10 * farm + 3

    rmses, best = best_for_new_farms(*contest(8, 6, bend=0))
    observe("the dict of RMSEs", rmses)
    observe("the chosen model", best)
    ### BEGIN HIDDEN TESTS
    rmses, best = best_for_new_farms(*contest(70, 8, bend=3))
    observe("the dict of RMSEs for other farms", rmses)
    observe("the chosen model for other farms", best)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# When a customer uses the model, how many of that customer's fields will it have been fitted to?
# Make the same true of every fold.

# %% [markdown] role="hint"
# Two things must agree: the kind of splitter, and an argument of `cross_val_score` that tells it
# which rows belong together. Count the farms from the data, as their numbers may have gaps.

# %% [markdown] role="reasoning"
# Each fold is one whole farm, so every score comes from a farm that the model has never met. With
# shuffled folds, the cubic wins by memorizing how good each farm is. That knowledge is worth nothing
# on a new farm, where the plain line does far better.


# %% role="alternative"
def best_for_new_farms(models, X, y, farm):
    def rmse(model, held):
        fitted = clone(model).fit(X[~held], y[~held])
        return root_mean_squared_error(y[held], fitted.predict(X[held]))

    rmses = {name: np.mean([rmse(m, farm == k) for k in set(farm)]) for name, m in models.items()}
    return rmses, pd.Series(rmses).idxmin()


# %% role="mistake" name="groups-ignored"
# Fields of the same farm are on both sides of your folds, so a model is rewarded for recognizing
# farms. Passing `groups` is not enough: the splitter must be one that keeps groups together.
def best_for_new_farms(models, X, y, farm):
    options = {"cv": len(set(farm)), "scoring": "neg_root_mean_squared_error"}
    rmses = {name: -cross_val_score(m, X, y, **options).mean() for name, m in models.items()}
    return rmses, min(rmses, key=rmses.get)


# %% role="mistake" name="neg-scorer-sign"
# Your RMSEs are negative. The scorer flipped their sign so that higher is better. Flip it back
# before you report them or look for the smallest.
def best_for_new_farms(models, X, y, farm):
    folds = GroupKFold(len(set(farm)))
    options = {"cv": folds, "groups": farm, "scoring": "neg_root_mean_squared_error"}
    scores = {name: cross_val_score(m, X, y, **options).mean() for name, m in models.items()}
    return scores, max(scores, key=scores.get)


# %% [markdown]
# ## Quiz
#
# Answer each question with one letter, in quotes.

# %% [markdown] quiz="counting-fits" section="validation-search"
# ### Question 1
#
# A `GridSearchCV` tries 4 degrees with 5 folds, on a pipeline that starts with a `StandardScaler`.
# With the default settings, how many times is a scaler fitted?
#
# - **a.** 1
# - **b.** 5
# - **c.** 20
# - **d.** 21

# %% [markdown] role="key" answer="d"
# - **a.** A scaler fitted once would have seen every validation fold. The pipeline is there to
#   prevent that.
# - **b.** Each candidate gets a fresh copy of the whole pipeline in every round. Nothing is shared
#   between degrees.
# - **c.** That covers the contest. But which rows has the model behind `search.predict` learned
#   from?
# - **d.** There are 4 times 5 fits for the contest, and one more when the winner is refitted on all
#   the training rows.

# %% [markdown] quiz="safe-before-split" section="validation-leakage"
# ### Question 2
#
# Which of these can you do to the whole table, before any split, with no leak at all?
#
# - **a.** Divide each home's area by its number of rooms.
# - **b.** Fill the missing areas with the median area.
# - **c.** Keep the ten columns that correlate most with the price.
# - **d.** Cap the areas at their 99th percentile.

# %% [markdown] role="key" answer="a"
# - **a.** A ratio uses one row at a time and learns nothing, so no row can affect another.
# - **b.** The median would be learned partly from held-out rows. The leak is slight, but it is one.
# - **c.** That choice looks at the held-out targets, which is the most harmful kind of leak.
# - **d.** A percentile is learned from the rows, and these would include the held-out ones.

# %% [markdown] quiz="rising-training-error" section="validation-learning-curves"
# ### Question 3
#
# As a model gets 100, 400 and 1,600 rows, its training RMSE goes 2, 5, 7 and its validation RMSE
# goes 30, 19, 13. What is the best reading?
#
# - **a.** The added rows must be of poor quality, since the training error keeps rising.
# - **b.** The model is too rigid, and needs more features.
# - **c.** With enough rows, the validation RMSE will come down to 2.
# - **d.** The model overfits, and more rows should help.

# %% [markdown] role="key" answer="d"
# - **a.** Training error rises with perfectly good rows too, as many rows are harder to memorize
#   than a few.
# - **b.** A rigid model has curves that meet early. These are still far apart.
# - **c.** The 2 came from memorizing 100 rows. The curves will meet somewhere between their latest
#   values.
# - **d.** The gap is wide and closing, and the validation error is still falling.

# %% [markdown] quiz="next-month" section="validation-groups"
# ### Question 4
#
# You have three years of a city's daily water use, and must forecast the month to come. Shuffled
# folds give an RMSE of 4, and `TimeSeriesSplit` gives 9. Which do you quote?
#
# - **a.** 4, because shuffling removes the bias of the file's order.
# - **b.** 9, because the forecast will have no later days to learn from.
# - **c.** 6.5, because averaging the two methods gives a steadier estimate.
# - **d.** Neither, because two methods can disagree so much only through a bug.

# %% [markdown] role="key" answer="b"
# - **a.** Shuffling lets the model see the days on both sides of each held-out day. Will it have
#   those next month?
# - **b.** Only these folds hold rows out in the way that the future will.
# - **c.** Averaging helps with two noisy answers to one question. These answer different questions.
# - **d.** Both can be computed correctly. Filling a gap is simply easier than looking ahead.

# %% [markdown] quiz="paired-folds" section="validation-comparing"
# ### Question 5
#
# On the same five folds, model A has RMSEs of 40, 55, 47, 62 and 51. Model B has 38, 52, 45, 60 and
# 48. What should you conclude?
#
# - **a.** B is probably better, since it wins in every fold.
# - **b.** It is a tie, since the gap is much smaller than the spread across folds.
# - **c.** Nothing, until each model has been given its own random folds.
# - **d.** Nothing, until both have been scored on the test set.

# %% [markdown] role="key" answer="a"
# - **a.** Hard folds are hard for both models, so compare them fold by fold. The lead is 2 or 3
#   every time.
# - **b.** Most of that spread is the difficulty of the folds, which both models share. Look at the
#   five differences.
# - **c.** Different folds would add the luck of the deal to the comparison, and make it harder.
# - **d.** Choosing by the test set would wear it out. Choosing is the job of the validation folds.

# %% [markdown] quiz="search-test-score" section="validation-three-sets"
# ### Question 6
#
# After `search.fit(X_train, y_train)`, you look at `search.cv_results_["mean_test_score"]` and take
# the best of its 200 values. What is that number?
#
# - **a.** The winner's score on the test set, which is now used up.
# - **b.** The winner's score on the rows that it was fitted to.
# - **c.** A validation score that is likely to flatter the winner.
# - **d.** A validation score that is fair, as every fold was held out from fitting.

# %% [markdown] role="key" answer="c"
# - **a.** Despite the name, the search has seen only the rows that you passed to `fit`.
# - **b.** Each score comes from a fold that was left out of that round's fit.
# - **c.** The folds chose the winner from 200, so its score includes some luck. The untouched test
#   set can measure it fairly.
# - **d.** The folds were held out from fitting, but not from choosing.
