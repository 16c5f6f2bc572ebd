# %% [markdown]
# # Baselines: exercises
#
# These go with the chapter *Baselines: better than what?* You will score a model, hold it up to a
# baseline, compute R² by hand, catch a rigged contest, and advise two clinics.

# %% role="setup"
import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from sklearn.model_selection import train_test_split

X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, random_state=0)

# %% [markdown] exercise="fit-and-score" points=2 section="baselines-gain"
# ## 1. Fit and score
#
# The set-up cell split the diabetes data into `X_train`, `X_test`, `y_train` and `y_test`.
#
# Fit a `LinearRegression` to the training rows, and call it `reg`. Use all ten features as they are,
# **without scaling**. Store its mean absolute error on the test rows in `mae`, and its $R^2$ on the
# test rows in `r2`.

# %% role="answer"
### BEGIN SOLUTION
reg = LinearRegression().fit(X_train, y_train)
predictions = reg.predict(X_test)
mae = mean_absolute_error(y_test, predictions)
r2 = r2_score(y_test, predictions)
### END SOLUTION


# %% role="test"
@check.exercise("fit-and-score")
def _(observe):
    from sklearn.linear_model import LinearRegression

    last_step = reg[-1] if hasattr(reg, "steps") else reg
    observe("whether `reg` is a `LinearRegression`", isinstance(last_step, LinearRegression))
    observe("`mae`", mae)
    observe("`r2`", r2)
    ### BEGIN HIDDEN TESTS
    from sklearn.datasets import load_diabetes

    new_patients = load_diabetes(as_frame=True, scaled=False).data.iloc[5:60:5] * 1.07
    observe("what `reg` predicts for new patients", reg.predict(new_patients))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# There are three steps: learn from one set of rows, predict the other set, and compare those
# predictions with what really happened.

# %% [markdown] role="hint"
# Both metric functions are already imported. Each takes two arrays, and one of them cares which
# comes first.

# %% [markdown] role="reasoning"
# The model sees only training rows, so its test predictions are real guesses. Both metrics take the
# truth first. MAE would forgive a swap, but R² measures the spread of its first argument.

# %% role="alternative"
reg = LinearRegression()
reg.fit(X_train.to_numpy(), y_train.to_numpy())
mae = np.abs(y_test - reg.predict(X_test.to_numpy())).mean()
r2 = reg.score(X_test.to_numpy(), y_test)

# %% role="mistake" name="swapped-r2"
# The arguments of `r2_score` are swapped. R² compares your errors with the spread of its first
# argument, so the true values must come first and the predictions second.
reg = LinearRegression().fit(X_train, y_train)
mae = mean_absolute_error(y_test, reg.predict(X_test))
r2 = r2_score(reg.predict(X_test), y_test)

# %% role="mistake" name="scored-on-training-rows"
# You scored the model on the rows that it learned from. That measures its memory of those patients,
# and flatters it. Score it on patients that it has not seen.
reg = LinearRegression().fit(X_train, y_train)
mae = mean_absolute_error(y_train, reg.predict(X_train))
r2 = r2_score(y_train, reg.predict(X_train))

# %% role="mistake" name="scored-on-training-rows"
reg = LinearRegression().fit(X_train, y_train)
mae = mean_absolute_error(y_test, reg.predict(X_test))
r2 = reg.score(X_train, y_train)

# %% role="mistake" name="fitted-on-all-rows"
# The model was fitted on every patient, so it had already seen the test rows when you scored it.
# Keep them out of `fit`.
reg = LinearRegression().fit(X, y)
mae = mean_absolute_error(y_test, reg.predict(X_test))
r2 = r2_score(y_test, reg.predict(X_test))

# %% role="mistake" name="fitted-on-scaled-features"
# `reg` was fitted to z-scores, so it gives nonsense for a patient's raw measurements. Least squares
# needs no scaling: fit it to `X_train` as it is.
means, spreads = X_train.mean(), X_train.std(ddof=0)
reg = LinearRegression().fit((X_train - means) / spreads, y_train)
mae = mean_absolute_error(y_test, reg.predict((X_test - means) / spreads))
r2 = r2_score(y_test, reg.predict((X_test - means) / spreads))

# %% [markdown] exercise="beat-the-baseline" points=2 section="baselines-gain"
# ## 2. Beat the baseline
#
# Fit a `DummyRegressor` with `strategy="mean"`, and call it `baseline`. Then store:
#
# - `rmse_baseline`, its RMSE on the test rows;
# - `rmse_model`, the test RMSE of a `LinearRegression` fitted to the training rows;
# - `gain`, which is `1 - rmse_model / rmse_baseline`.
#
# The next cell makes the same split afresh, in case you changed it above.

# %% role="given"
X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, random_state=0)

# %% role="answer"
### BEGIN SOLUTION
baseline = DummyRegressor(strategy="mean").fit(X_train, y_train)
linear = LinearRegression().fit(X_train, y_train)
rmse_baseline = root_mean_squared_error(y_test, baseline.predict(X_test))
rmse_model = root_mean_squared_error(y_test, linear.predict(X_test))
gain = 1 - rmse_model / rmse_baseline
### END SOLUTION


# %% role="test"
@check.exercise("beat-the-baseline")
def _(observe):
    from sklearn.dummy import DummyRegressor

    observe("whether `baseline` is a `DummyRegressor`", isinstance(baseline, DummyRegressor))
    observe("the constant that `baseline` learned", baseline.constant_.item())
    observe("`rmse_baseline`", rmse_baseline)
    observe("`rmse_model`", rmse_model)
    observe("`gain`", gain)
    ### BEGIN HIDDEN TESTS
    observe("the strategy of `baseline`", baseline.strategy)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Treat the dummy exactly like a real model: the same rows for `fit`, and the same rows for scoring.

# %% [markdown] role="hint"
# An RMSE is in the target's unit, so both of yours should be some tens of points. If they are in
# the thousands, a step is missing.

# %% [markdown] role="reasoning"
# Both contenders learn from the training rows and are marked on the test rows, so the only
# difference between them is whether they use the features. The gain is the share of the baseline's
# error that the features remove.

# %% role="alternative"
baseline = DummyRegressor()
baseline.fit(X_train, y_train)
rmse_baseline = np.sqrt(((y_test - y_train.mean()) ** 2).mean())
errors = y_test - LinearRegression().fit(X_train, y_train).predict(X_test)
rmse_model = np.linalg.norm(errors) / np.sqrt(len(errors))
gain = (rmse_baseline - rmse_model) / rmse_baseline

# %% role="mistake" name="baseline-fitted-on-test"
# Your baseline learned the mean of the test targets, which nobody could have known in advance. The
# gain hardly moves here, but the contest is no longer fair. A baseline learns from training rows.
baseline = DummyRegressor().fit(X_test, y_test)
linear = LinearRegression().fit(X_train, y_train)
rmse_baseline = root_mean_squared_error(y_test, baseline.predict(X_test))
rmse_model = root_mean_squared_error(y_test, linear.predict(X_test))
gain = 1 - rmse_model / rmse_baseline

# %% role="mistake" name="mse-for-rmse"
# These are mean squared errors, in squared points. The R in RMSE is a square root, which brings
# the error back to the target's unit.
baseline = DummyRegressor().fit(X_train, y_train)
linear = LinearRegression().fit(X_train, y_train)
rmse_baseline = ((y_test - baseline.predict(X_test)) ** 2).mean()
rmse_model = ((y_test - linear.predict(X_test)) ** 2).mean()
gain = 1 - rmse_model / rmse_baseline

# %% [markdown] exercise="r2-by-hand" points=2 section="baselines-r2"
# ## 3. R² from scratch
#
# Write `r2_by_hand(actual, predicted)` with NumPy alone. It takes two one-dimensional arrays of the
# same length and returns $R^2$ as one number. It must be right for bad predictions too, including
# those that lose to the mean. You may assume that the actual values are not all equal.


# %% role="answer"
def r2_by_hand(actual, predicted):
    ### BEGIN SOLUTION
    model_error = np.sum((actual - predicted) ** 2)
    baseline_error = np.sum((actual - actual.mean()) ** 2)
    return 1 - model_error / baseline_error
    ### END SOLUTION


# %% role="test"
@check.exercise("r2-by-hand", without="sklearn")
def _(observe):
    import numpy as np

    actual, predicted = np.array([3.0, 5.0, 7.0, 9.0]), np.array([4.0, 6.0, 6.5, 10.0])
    observe("`r2_by_hand(actual, predicted)`", r2_by_hand(actual, predicted))
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(31)
    for noise in (0.5, 2.0, 9.0):
        actual = rng.normal(10, 3, size=40)
        predicted = actual + rng.normal(1, noise, size=40)
        observe(f"R² of other predictions (case {noise})", r2_by_hand(actual, predicted))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# R² stages a contest between two sets of predictions: the ones you were given, and a constant.
# Which constant?

# %% [markdown] role="hint"
# Work out each contestant's total squared error on its own line. A perfect model should score 1,
# and a tie should score 0.

# %% [markdown] role="reasoning"
# The fraction is the share of the baseline's squared error that the model leaves, and 1 minus that
# is the share it removes. Nothing keeps the fraction below 1, so nothing keeps R² above 0.


# %% role="alternative"
def r2_by_hand(actual, predicted):
    return float(1 - np.mean(np.square(predicted - actual)) / np.var(actual))


# %% role="mistake" name="squared-correlation"
# That is the squared correlation. It forgives predictions that are all too high or too spread out,
# and it can never be negative. R² is built from the errors themselves.
def r2_by_hand(actual, predicted):
    return np.corrcoef(actual, predicted)[0, 1] ** 2


# %% role="mistake" name="mean-of-predictions"
# Your baseline guesses the mean of the predictions. The yardstick must not depend on the model
# that it measures: it comes from the actual values alone.
def r2_by_hand(actual, predicted):
    return 1 - np.sum((actual - predicted) ** 2) / np.sum((actual - predicted.mean()) ** 2)


# %% role="mistake" name="floored-at-zero"
# Your function never goes below zero, but R² does. A negative value carries real news: the
# predictions are worse than guessing the mean.
def r2_by_hand(actual, predicted):
    return max(0, 1 - np.mean((actual - predicted) ** 2) / np.var(actual))


# %% [markdown] exercise="held-fixed" points=2 section="baselines-held-fixed"
# ## 4. Hold the others fixed
#
# You can question a model without looking inside it. Write `effect_of(model, rows, feature, step)`.
# It takes a fitted model, a DataFrame, the name of one column and a number. It returns the **mean
# change in the prediction** when that column is raised by `step` in every row and all the other
# columns stay as they are.
#
# Use only the model's `predict`, because some models have no `coef_`. Give it DataFrames with the
# same columns as `rows`, and leave `rows` itself unchanged.


# %% role="answer"
def effect_of(model, rows, feature, step):
    ### BEGIN SOLUTION
    twins = rows.copy()
    twins[feature] = twins[feature] + step
    return np.mean(model.predict(twins) - model.predict(rows))
    ### END SOLUTION


# %% role="test"
@check.exercise("held-fixed")
def _(observe):
    import pandas as pd
    from sklearn.linear_model import LinearRegression

    flats = pd.DataFrame({"area": [40.0, 55.0, 70.0, 90.0], "floor": [1.0, 4.0, 2.0, 3.0]})
    model = LinearRegression().fit(flats, [600, 810, 905, 1150])
    observe("the effect of 10 more square meters", effect_of(model, flats, "area", 10))
    observe("the `area` column afterward", flats["area"])

    ### BEGIN HIDDEN TESTS
    class Curved:
        def predict(self, table):
            return (table["area"] * table["floor"] ** 2).to_numpy()

    for feature, step in (("floor", 2), ("area", -3.5)):
        effect = effect_of(Curved(), flats.copy(), feature, step)
        observe(f"the effect of {feature} in a model that is not linear", effect)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Give every row a twin that differs from it in one column only. Then ask the model about both.

# %% [markdown] role="hint"
# `twins = rows` makes a second name for the same table, so a change to one shows in the other.
# DataFrames have a method that makes a separate table.

# %% [markdown] role="reasoning"
# Each row and its twin match on every other feature, so the difference in their predictions is due
# to this feature alone. A linear model gives every row the same difference, `step` times the
# coefficient. Other models do not, which is why we average.


# %% role="alternative"
def effect_of(model, rows, feature, step):
    raised = rows.assign(**{feature: rows[feature] + step})
    return model.predict(raised).mean() - model.predict(rows).mean()


# %% role="mistake" name="changed-the-input"
# Your function changes the table that it was given, so whoever called it has lost their data. Make
# the change on a copy.
def effect_of(model, rows, feature, step):
    before = model.predict(rows)
    rows[feature] += step
    return np.mean(model.predict(rows) - before)


# %% role="mistake" name="raised-every-column"
# Every column went up by `step`, so the result mixes all their effects. Only the named feature
# should move.
def effect_of(model, rows, feature, step):
    return np.mean(model.predict(rows + step) - model.predict(rows))


# %% role="mistake" name="sum-for-mean"
# You added up the changes, so the result grows with the number of rows. The effect on a typical
# row is their mean.
def effect_of(model, rows, feature, step):
    twins = rows.copy()
    twins[feature] += step
    return np.sum(model.predict(twins) - model.predict(rows))


# %% [markdown] exercise="rigged-contest" points=2 section="baselines-dummy"
# ## 5. Mend a rigged contest
#
# A colleague wrote `mae_saved` to report how much test MAE a linear model saves over the best
# constant guess that could have been made **in advance**. A positive result means that the model
# wins. It runs without complaint, yet the baseline is wrong in **two** ways. Mend both.


# %% role="starter"
def mae_saved(X_train, X_test, y_train, y_test):
    model = LinearRegression().fit(X_train, y_train)
    baseline = DummyRegressor().fit(X_test, y_test)
    model_mae = mean_absolute_error(y_test, model.predict(X_test))
    baseline_mae = mean_absolute_error(y_test, baseline.predict(X_test))
    return baseline_mae - model_mae


# %% role="answer"
def mae_saved(X_train, X_test, y_train, y_test):
    ### BEGIN SOLUTION
    model = LinearRegression().fit(X_train, y_train)
    baseline = DummyRegressor(strategy="median").fit(X_train, y_train)
    model_mae = mean_absolute_error(y_test, model.predict(X_test))
    baseline_mae = mean_absolute_error(y_test, baseline.predict(X_test))
    return baseline_mae - model_mae
    ### END SOLUTION


# %% role="test"
@check.exercise("rigged-contest")
def _(observe):
    import numpy as np

    def hospital_bills(seed):
        rng = np.random.default_rng(seed)
        nights = rng.exponential(3, size=(120, 1))
        bills = 200 * nights[:, 0] + rng.exponential(400, size=120)
        return nights[:90], nights[90:], bills[:90], bills[90:]

    observe("the MAE saved on hospital bills", mae_saved(*hospital_bills(0)))
    ### BEGIN HIDDEN TESTS
    for seed in (41, 42):
        observe(f"the MAE saved on other bills (case {seed})", mae_saved(*hospital_bills(seed)))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Ask two questions of any baseline. What was it allowed to see? And is it the strongest constant
# for the metric in use?

# %% [markdown] role="hint"
# A few huge bills drag the mean far from the typical bill. Squared error wants that. Does absolute
# error?

# %% [markdown] role="reasoning"
# Fitting on the test targets let the baseline peek, which understates the model. Guessing the mean
# gave it the wrong constant for MAE, which overstates the model. The fair opponent is the median
# of the training targets.


# %% role="alternative"
def mae_saved(X_train, X_test, y_train, y_test):
    predictions = LinearRegression().fit(X_train, y_train).predict(X_test)
    return np.mean(np.abs(y_test - np.median(y_train)) - np.abs(y_test - predictions))


# %% role="mistake" name="mean-against-mae"
# One fault is mended: the baseline no longer peeks. But it still guesses the constant that suits
# squared error, and this contest is judged by absolute error.
def mae_saved(X_train, X_test, y_train, y_test):
    predictions = LinearRegression().fit(X_train, y_train).predict(X_test)
    return np.mean(np.abs(y_test - np.mean(y_train)) - np.abs(y_test - predictions))


# %% role="mistake" name="baseline-fitted-on-test"
# One fault is mended: that is the right kind of constant for MAE. But it comes from targets that
# nobody could have known in advance.
def mae_saved(X_train, X_test, y_train, y_test):
    predictions = LinearRegression().fit(X_train, y_train).predict(X_test)
    return np.mean(np.abs(y_test - np.median(y_test)) - np.abs(y_test - predictions))


# %% [markdown] exercise="worth-it" points=3 section="baselines-modest"
# ## 6. Is the blood test worth it?
#
# A clinic can record some features for free, while others need a lab. It will pay for the lab only
# if that lowers the test RMSE by at least `needed` points. Here the yardstick is no constant: it is
# the model that the clinic could have for nothing.
#
# Write `advise(train, test, free, needed)`. `train` and `test` are DataFrames that hold the
# features and a column `"target"`, and `free` lists the names of the free features. Fit one linear
# model to the free features and one to all the features. Return a pair:
#
# 1. the test RMSE saved by using all the features, in points (negative if they do harm);
# 2. `True` if the clinic should pay, and `False` if not.
#
# Then try it on the tables below. Would a clinic that needs 2 points pay? One that needs 10?

# %% role="given"
patients = load_diabetes(as_frame=True, scaled=False).frame
train, test = train_test_split(patients, test_size=0.25, random_state=0)
free = ["age", "sex", "bmi", "bp"]


# %% role="answer"
def advise(train, test, free, needed):
    ### BEGIN SOLUTION
    def test_rmse(features):
        model = LinearRegression().fit(train[features], train["target"])
        return root_mean_squared_error(test["target"], model.predict(test[features]))

    saved = test_rmse(free) - test_rmse(train.columns.drop("target"))
    return saved, saved >= needed
    ### END SOLUTION


# %% role="test"
@check.exercise("worth-it")
def _(observe):
    from sklearn.datasets import load_diabetes

    patients = load_diabetes(as_frame=True, scaled=False).frame
    advice = advise(patients[:300], patients[300:], ["age", "sex", "bmi", "bp"], needed=2)
    observe("the pair that `advise` returns", advice)
    ### BEGIN HIDDEN TESTS
    shuffled = patients.sample(frac=1, random_state=8)[patients.columns[::-1]]
    for free, needed in ((["bp"], 5), (["bmi", "s5"], 8), (["s1", "bmi", "age"], 0.5)):
        advice = advise(shuffled[:320], shuffled[320:], free, needed)
        observe(f"the advice to another clinic (case {len(free)})", advice)
    advice = advise(shuffled[:14], shuffled[320:], ["bmi", "s5"], 1)
    observe("the advice to a clinic with few records", advice)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# You need the same three steps twice, with two different lists of columns. A small inner function
# saves writing them twice.

# %% [markdown] role="hint"
# "All the features" is not the same as "all the columns". If the full model looks too good to be
# true, print the columns that it was given.

# %% [markdown] role="reasoning"
# A baseline is whatever you would do otherwise, and this clinic would otherwise use its free
# features. Measured against the mean, the lab would take credit for what BMI and blood pressure
# already tell us. The saving is in points, the unit in which the clinic set its price.


# %% role="alternative"
def advise(train, test, free, needed):
    rmses = []
    for columns in (free, [name for name in train if name != "target"]):
        model = LinearRegression().fit(train[columns].to_numpy(), train["target"])
        errors = test["target"] - model.predict(test[columns].to_numpy())
        rmses.append(np.sqrt((errors**2).mean()))
    return [rmses[0] - rmses[1], bool(rmses[0] - rmses[1] >= needed)]


# %% role="mistake" name="target-among-features"
# The full model was given the `"target"` column as a feature, so it copies the answer and its error
# is zero. Leave the target out of the features.
def advise(train, test, free, needed):
    def test_rmse(features):
        model = LinearRegression().fit(train[features], train["target"])
        return root_mean_squared_error(test["target"], model.predict(test[features]))

    saved = test_rmse(free) - test_rmse(train.columns)
    return saved, saved >= needed


# %% role="mistake" name="compared-with-the-mean"
# You measured the saving against guessing the mean. The clinic can already do better than that for
# free, so the lab has to beat the model on the free features.
def advise(train, test, free, needed):
    model = LinearRegression().fit(train.drop(columns="target"), train["target"])
    full = root_mean_squared_error(test["target"], model.predict(test.drop(columns="target")))
    saved = np.sqrt(((test["target"] - train["target"].mean()) ** 2).mean()) - full
    return saved, saved >= needed


# %% role="mistake" name="harm-counted-as-saving"
# You took the size of the difference, so a lab that makes the predictions worse looks like a saving.
# With few training rows, extra features can do harm. Keep the sign.
def advise(train, test, free, needed):
    def test_rmse(features):
        model = LinearRegression().fit(train[features], train["target"])
        return root_mean_squared_error(test["target"], model.predict(test[features]))

    saved = abs(test_rmse(free) - test_rmse(train.columns.drop("target")))
    return saved, saved >= needed


# %% [markdown]
# ## Quiz
#
# Answer each question with one letter, in quotes.

# %% [markdown] quiz="negative-r2" section="baselines-r2"
# ### Question 1
#
# A model has $R^2 = -0.2$ on the test set. What does that say?
#
# - **a.** Its predictions fall as the true values rise, with a correlation of −0.2.
# - **b.** The code has a bug, because a square cannot be negative.
# - **c.** Its squared error is 20% larger than that of guessing the test mean.
# - **d.** Its predictions are 20% too low on average.

# %% [markdown] role="key" answer="c"
# - **a.** That describes a negative correlation. Predictions can rise with the truth and still have
#   a negative R², for instance when they are all far too high.
# - **b.** Despite its name, R² is not the square of anything. It has no lower bound.
# - **c.** R² is 1 minus the ratio of the two squared errors, so here that ratio is 1.2.
# - **d.** R² is built from squared errors, which have lost their signs. It cannot tell too low from
#   too high.

# %% [markdown] quiz="one-large-error" section="baselines-gain"
# ### Question 2
#
# A model misses each of 100 patients by about 10 points. Then one prediction goes badly wrong and
# misses by 300. Which score rises more?
#
# - **a.** RMSE.
# - **b.** MAE.
# - **c.** They rise by the same amount, because they have the same unit.
# - **d.** Neither moves by more than about 1%, because only 1% of the rows changed.

# %% [markdown] role="key" answer="a"
# - **a.** Squaring gives the large error most of the weight. RMSE goes from 10 to about 32, and MAE
#   only to about 13.
# - **b.** MAE weighs every point of error alike, so one miss adds only its own size divided by 100.
# - **c.** They share a unit, but not a way of weighing errors. Try both on 99 tens and one 300.
# - **d.** A mean responds to the size of a change as well as to the number of rows. This one row
#   holds nearly a quarter of all the absolute error.

# %% [markdown] quiz="r2-of-the-mean" section="baselines-r2"
# ### Question 3
#
# You take the mean of the test targets, and predict it for every test row. What is the $R^2$ of
# those predictions on the test set?
#
# - **a.** 1, because the mean is the best constant.
# - **b.** 0.5, because about half of the targets lie on each side.
# - **c.** Just below 0, by an amount that depends on the split.
# - **d.** Exactly 0.

# %% [markdown] role="key" answer="d"
# - **a.** The best constant still makes errors, and an R² of 1 means none at all.
# - **b.** R² does not count how often a guess is high or low. It compares two squared errors.
# - **c.** That is what the training mean scores on a test set. Look again at which mean this is.
# - **d.** These predictions are the very baseline that R² uses, so the top and bottom of its
#   fraction are equal.

# %% [markdown] quiz="where-weights-live" section="baselines-held-fixed"
# ### Question 4
#
# After `reg = LinearRegression().fit(X_train, y_train)`, where are the ten learned weights?
#
# - **a.** In `reg.get_params()`.
# - **b.** In `reg.coef_`.
# - **c.** In `reg.intercept_`.
# - **d.** In `reg.predict(X_train)`.

# %% [markdown] role="key" answer="b"
# - **a.** Those are the settings that you chose before fitting. Nothing in them is learned.
# - **b.** What a model learns is stored under names that end in an underscore, and this one holds a
#   weight for each feature.
# - **c.** That is one number: the prediction when every feature is zero.
# - **d.** That gives one prediction for each patient. It uses the weights, but does not list them.

# %% [markdown] quiz="change-of-unit" section="baselines-held-fixed"
# ### Question 5
#
# Age, in years, has a coefficient of 1.2. You convert age to months and fit again. What changes?
#
# - **a.** The coefficient becomes 14.4, and the predictions stay the same.
# - **b.** The coefficient becomes 0.1, and age now has less influence on the predictions.
# - **c.** The coefficient becomes 0.1, and the predictions stay the same.
# - **d.** The coefficient stays 1.2, and the predictions grow.

# %% [markdown] role="key" answer="c"
# - **a.** A coefficient is the change for one unit. Should one month do more than one year, or less?
# - **b.** The size of a coefficient depends on the feature's unit, so it does not measure influence.
#   Multiply it by an age in months and see what you get.
# - **c.** Ages are 12 times larger and the coefficient is 12 times smaller, so every product, and
#   so every prediction, is as before.
# - **d.** That would happen if you fed months to the old model. Fitting again finds the best line
#   for the new numbers.
