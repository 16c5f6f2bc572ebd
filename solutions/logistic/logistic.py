# %% [markdown]
# # Logistic regression: exercises
#
# These go with the chapter *Logistic regression: from a line to a probability*. You will get the
# right probability out of a classifier, work with odds, build log loss and the fit itself by hand,
# count alarms, mend a spam filter's threshold, and decide whether a model is worth money.

# %% role="setup"
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, precision_score, recall_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# %% [markdown] exercise="chance-of" points=2 section="logistic-sigmoid"
# ## 1. The chance of what?
#
# Real tables seldom come coded as 0 and 1. A courier's records say `"late"` or `"on time"`, and
# scikit-learn accepts such labels as they are.
#
# Write `chance_of(outcome, X_train, y_train, X_new)`. `X_train` and `X_new` are DataFrames with the
# same columns. `y_train` is a Series with two different text labels, and `outcome` is one of them.
# Standardize the features, and fit a `LogisticRegression` with its default settings. Return the
# probability of `outcome` for each row of `X_new`, as a one-dimensional array.


# %% role="answer"
def chance_of(outcome, X_train, y_train, X_new):
    ### BEGIN SOLUTION
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)
    column = list(model.classes_).index(outcome)
    return model.predict_proba(X_new)[:, column]
    ### END SOLUTION


# %% role="test"
@check.exercise("chance-of")
def _(observe):
    import numpy as np
    import pandas as pd

    def parcels(seed, labels):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame({"km": rng.uniform(1, 9, 85), "rain (m)": rng.uniform(0, 0.03, 85)})
        trouble = 0.5 * X["km"] + 120 * X["rain (m)"] + rng.logistic(size=85) > 5
        return X[:80], pd.Series(np.where(trouble, *labels))[:80], X[80:]

    for outcome in ("late", "on time"):
        chances = chance_of(outcome, *parcels(0, ["late", "on time"]))
        observe(f"the chance that each parcel is {outcome}", chances, atol=3e-3)
    ### BEGIN HIDDEN TESTS
    for seed, outcome in ((15, "wet"), (16, "dry")):
        chances = chance_of(outcome, *parcels(seed, ["wet", "dry"]))
        observe(f"the chance of another outcome (case {seed})", chances, atol=3e-3)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# `predict_proba` gives two columns, and it has no idea which outcome you care about.

# %% [markdown] role="hint"
# A fitted classifier has an attribute that lists its labels in the order of those columns. Or you
# could recode the target before you fit.

# %% [markdown] role="reasoning"
# scikit-learn sorts the labels, so `"late"` comes first and the familiar `[:, 1]` is the chance of
# being on time. Looking the label up in `classes_` is right for any pair of names. The pipeline
# scales new rows with the training means and spreads.


# %% role="alternative"
def chance_of(outcome, X_train, y_train, X_new):
    mean, spread = X_train.mean(), X_train.std()
    model = LogisticRegression().fit((X_train - mean) / spread, y_train == outcome)
    scores = ((X_new - mean) / spread) @ model.coef_[0] + model.intercept_[0]
    return 1 / (1 + np.exp(-scores))


# %% role="mistake" name="wrong-positive-class"
# You always take the same column, so for one of the two labels you return the chance of the opposite
# outcome. The columns follow the sorted labels, whichever of them you are looking for.
def chance_of(outcome, X_train, y_train, X_new):
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)
    return model.predict_proba(X_new)[:, 1]


# %% role="mistake" name="wrong-positive-class"
def chance_of(outcome, X_train, y_train, X_new):
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)
    return model.predict_proba(X_new)[:, 0]


# %% role="mistake" name="verdicts-for-probabilities"
# These are yes-or-no verdicts. `predict` has already applied a threshold, and thrown away how sure
# the model was.
def chance_of(outcome, X_train, y_train, X_new):
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)
    return model.predict(X_new) == outcome


# %% role="mistake" name="unscaled-features"
# The model was fitted to raw columns. Rain in meters is a tiny number that needs a huge weight, so
# the default penalty all but removes it. Put the features on one scale first.
def chance_of(outcome, X_train, y_train, X_new):
    return LogisticRegression().fit(X_train, y_train == outcome).predict_proba(X_new)[:, 1]


# %% role="mistake" name="scaler-refitted-on-test"
# The new rows were scaled by their own means and spreads, so one parcel's chance depends on which
# others came with it. Scale them with what was learned from the training rows.
def chance_of(outcome, X_train, y_train, X_new):
    model = LogisticRegression().fit(StandardScaler().fit_transform(X_train), y_train == outcome)
    return model.predict_proba(StandardScaler().fit_transform(X_new))[:, 1]


# %% [markdown] exercise="what-if" points=2 section="logistic-odds"
# ## 2. What a coefficient does to a chance
#
# A gym's logistic model gives each member a probability of quitting. The manager asks, "What would
# it say of otherwise identical members who live 3 kilometers farther away?" You have only the
# probabilities and the coefficient of distance, and that is enough.
#
# Write `shifted_chance(chance, weight, change)`. `chance` is a one-dimensional array of
# probabilities, each strictly between 0 and 1. `weight` is one feature's coefficient, and `change`
# is the amount added to that feature; either may be negative. Return the array of new probabilities.


# %% role="answer"
def shifted_chance(chance, weight, change):
    ### BEGIN SOLUTION
    odds = chance / (1 - chance)
    new_odds = odds * np.exp(weight * change)
    return new_odds / (1 + new_odds)
    ### END SOLUTION


# %% role="test"
@check.exercise("what-if")
def _(observe):
    import numpy as np

    shifted = shifted_chance(np.array([0.05, 0.5, 0.9]), 0.4, 3)
    observe("the chance of quitting 3 kilometers farther away", shifted)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(26)
    for case, (weight, change) in enumerate([(-0.7, 2.5), (1.3, -0.5), (-0.2, -6)], 1):
        shifted = shifted_chance(rng.uniform(0.01, 0.99, size=6), weight, change)
        observe(f"the chance after another change (case {case})", shifted)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# A coefficient does nothing simple to a probability. To what does it do something simple? Go there,
# make the change, and come back.

# %% [markdown] role="hint"
# Odds of 3 to 1 mean three chances in how many? And if one unit doubles the odds, what do three
# units do?

# %% [markdown] role="reasoning"
# The change adds `weight * change` to the score, and the odds are e to the power of the score, so
# every member's odds are multiplied by the same factor. Their probabilities move by different
# amounts: most in the middle of the curve, and least near its ends.


# %% role="alternative"
def shifted_chance(chance, weight, change):
    scores = np.log(chance) - np.log(1 - chance) + weight * change
    return [1 / (1 + np.exp(-score)) for score in scores]


# %% role="mistake" name="multiplied-the-probability"
# The factor is right, but it multiplies the odds. Applied to a probability, it can give a chance of
# more than 1.
def shifted_chance(chance, weight, change):
    return chance * np.exp(weight * change)


# %% role="mistake" name="added-to-the-probability"
# That is how a straight line would behave. In logistic regression the change is added to the score,
# before the sigmoid bends it.
def shifted_chance(chance, weight, change):
    return chance + weight * change


# %% role="mistake" name="odds-for-probability"
# These are the right odds. They still have to be turned back into probabilities.
def shifted_chance(chance, weight, change):
    return chance / (1 - chance) * np.exp(weight * change)


# %% role="mistake" name="factor-not-compounded"
# Each unit multiplies the odds afresh, like compound interest. If one unit triples them, two units
# multiply them by nine, not by six.
def shifted_chance(chance, weight, change):
    odds = chance / (1 - chance) * np.exp(weight) * change
    return odds / (1 + odds)


# %% [markdown] exercise="log-loss-by-hand" points=2 section="logistic-log-loss"
# ## 3. Log loss from scratch
#
# A weather service scores its forecasters by log loss. Now and then one of them announces a chance
# of rain of exactly 0 or 1, and is wrong. The service does not want one such day to make a score
# infinite, so it has a rule: if the probability given to **what actually happened** is below 0.001,
# it counts as 0.001. All other probabilities stay as they are.
#
# Write `forecast_loss(rained, chance)` with NumPy alone. `rained` is an array of zeros and ones, and
# `chance` is an array of the same length with the forecast probabilities of rain. Return the mean
# log loss under that rule, as one number.


# %% role="answer"
def forecast_loss(rained, chance):
    ### BEGIN SOLUTION
    given_to_truth = np.where(rained == 1, chance, 1 - chance)
    return -np.log(np.maximum(given_to_truth, 0.001)).mean()
    ### END SOLUTION


# %% role="test"
@check.exercise("log-loss-by-hand", without="sklearn")
def _(observe):
    import numpy as np

    with np.errstate(all="ignore"):
        loss = forecast_loss(np.array([1, 0, 0, 1]), np.array([0.8, 0.3, 0.1, 0.4]))
        observe("the loss of a careful forecaster", loss)
        loss = forecast_loss(np.array([1, 0, 1]), np.array([0.0, 0.2, 0.7]))
        observe("the loss of one who ruled out rain", loss)
        loss = forecast_loss(np.array([0, 0, 1]), np.array([1.0, 0.2, 0.6]))
        observe("the loss of one who promised rain", loss)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(38)
    rained, chance = rng.integers(0, 2, size=30), rng.uniform(0.02, 0.98, size=30)
    observe("the loss over a month", forecast_loss(rained, chance))
    chance[:8] = [0, 1, 0, 1, 0.0002, 0.9999, 0.0002, 0.9999]
    rained[:8] = [0, 1, 1, 0, 1, 0, 0, 1]
    # The tolerance also admits clipping the forecasts to between 0.001 and 0.999.
    observe("the loss over a month of bold forecasts", forecast_loss(rained, chance), atol=1e-3)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# First build one array: for each day, the probability that the forecaster gave to the weather that
# came. What is that on a dry day?

# %% [markdown] role="hint"
# Apply the rule before the logarithm. `np.maximum` compares every entry of an array with a number.

# %% [markdown] role="reasoning"
# A forecast of 0.3 for rain is a forecast of 0.7 for a dry day, so one array covers both kinds of
# day, and one floor covers both kinds of rashness. The worst day now costs about 6.9, ten times as
# much as a shrug of 0.5. scikit-learn guards its own `log_loss` with a far smaller floor.


# %% role="alternative"
def forecast_loss(rained, chance):
    wet, dry = np.clip(chance, 0.001, 1), np.clip(1 - chance, 0.001, 1)
    return float(-(rained @ np.log(wet) + (1 - rained) @ np.log(dry)) / len(rained))


# %% role="mistake" name="dry-days-ignored"
# Only the rainy days are charged, so a forecaster who always promised rain would be perfect. A dry
# day has a loss too.
def forecast_loss(rained, chance):
    return -np.mean(rained * np.log(np.maximum(chance, 0.001)))


# %% role="mistake" name="floored-one-side"
# Ruling out rain is now survivable, but promising rain on a dry day still costs infinity. The rule
# is about the probability of what happened, whichever weather that was.
def forecast_loss(rained, chance):
    chance = np.maximum(chance, 0.001)
    return -np.log(np.where(rained == 1, chance, 1 - chance)).mean()


# %% role="mistake" name="no-floor"
# The log loss is right, but the service's rule is missing: one certain, wrong forecast makes your
# score infinite.
def forecast_loss(rained, chance):
    return -np.log(np.where(rained == 1, chance, 1 - chance)).mean()


# %% role="mistake" name="flipped-sign"
# Your loss is negative, and worse forecasts make it lower. The logarithm of a probability is never
# above zero, so a loss needs the opposite sign.
def forecast_loss(rained, chance):
    return np.log(np.maximum(np.where(rained == 1, chance, 1 - chance), 0.001)).mean()


# %% role="mistake" name="sum-for-mean"
# You added up the days' losses, so a forecaster looks worse just for working longer. Take their
# mean.
def forecast_loss(rained, chance):
    return -np.log(np.maximum(np.where(rained == 1, chance, 1 - chance), 0.001)).sum()


# %% [markdown] exercise="seed-trays" points=3 section="logistic-log-loss"
# ## 4. Fit it yourself, from counts
#
# A nursery tests how warmth and moisture affect the chance that a seed sprouts. It does not keep a
# row for each seed. It keeps a row for each **tray**, with the number of seeds sown and the number
# that sprouted. All the seeds in a tray share that tray's features.
#
# Write `fit_trays(X, sown, sprouted, rate, steps)`. `X` is an array of standardized features with
# shape `(trays, p)`, and `sown` and `sprouted` are integer arrays of shape `(trays,)`. The cost is
# the mean log loss **over all the seeds**, with sprouting as the positive class and no penalty.
#
# Start with the weights and the intercept at zero, and take `steps` steps of full-batch gradient
# descent with the learning rate `rate`. Return the pair `(w, b)`: an array of shape `(p,)`, and a
# number.


# %% role="answer"
def fit_trays(X, sown, sprouted, rate, steps):
    ### BEGIN SOLUTION
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        chance = 1 / (1 + np.exp(-(X @ w + b)))
        errors = sprouted - sown * chance  # the sum of the errors of a tray's seeds
        slopes_w, slope_b = -X.T @ errors / sown.sum(), -errors.sum() / sown.sum()
        w, b = w - rate * slopes_w, b - rate * slope_b
    return w, b
    ### END SOLUTION


# %% role="test"
@check.exercise("seed-trays")
def _(observe):
    import numpy as np

    X = np.array([[-1.4, 1.0], [-0.2, -1.0], [0.2, 1.0], [1.4, -1.0]])
    sown, sprouted = np.array([10, 40, 25, 5]), np.array([3, 22, 20, 4])
    observe("the pair `(w, b)` after one step", fit_trays(X, sown, sprouted, 0.2, 1))
    observe("the pair `(w, b)` after 20 steps", fit_trays(X, sown, sprouted, 0.2, 20))
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(47)
    for columns, rate, steps in ((1, 0.3, 6), (3, 0.1, 40)):
        X, sown = rng.normal(size=(12, columns)), rng.integers(3, 30, size=12)
        sprouted = np.round(sown / (1 + np.exp(0.5 - X.sum(axis=1)))).astype(int)
        observe(
            f"the fit to other trays (case {columns})", fit_trays(X, sown, sprouted, rate, steps)
        )
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Imagine the long table, with one row for each seed. The chapter's gradient applies to that. What
# do the rows of one tray have in common?

# %% [markdown] role="hint"
# A tray has 10 seeds, each with a predicted chance of 0.6, and 3 of them sprout. Write down the ten
# errors, and add them up. Then ask what `n` is in the chapter's formula.

# %% [markdown] role="reasoning"
# Each seed's error is its outcome minus its chance. Within a tray the chance is the same, so the
# errors add up to the sprouts seen minus the sprouts expected. The features are the same too, so
# that total can be multiplied by them in one go. The mean is over seeds, which gives a large tray
# the larger say that it deserves.


# %% role="alternative"
def fit_trays(X, sown, sprouted, rate, steps):
    seeds = np.repeat(np.column_stack([X, np.ones(len(X))]), sown, axis=0)
    y = np.concatenate([np.arange(n) < k for n, k in zip(sown, sprouted, strict=True)])
    place = np.zeros(seeds.shape[1])
    for _ in range(steps):
        place -= rate * seeds.T @ (1 / (1 + np.exp(-seeds @ place)) - y) / len(y)
    return place[:-1], place[-1]


# %% role="mistake" name="ignored-the-counts"
# You fitted each tray's share of sprouts, so a tray of 5 seeds has as much say as a tray of 40. The
# cost is a mean over seeds.
def fit_trays(X, sown, sprouted, rate, steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        errors = sprouted / sown - 1 / (1 + np.exp(-X @ w - b))
        w, b = w + rate * X.T @ errors / len(X), b + rate * errors.mean()
    return w, b


# %% role="mistake" name="divided-by-rows"
# The direction is right, but the steps are far too long. You added up errors over seeds, and then
# divided by the number of trays.
def fit_trays(X, sown, sprouted, rate, steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        errors = sprouted - sown / (1 + np.exp(-X @ w - b))
        w, b = w + rate * X.T @ errors / len(X), b + rate * errors.mean()
    return w, b


# %% role="mistake" name="kept-the-two"
# Every step is twice as long as it should be. The 2 in the gradient of the MSE came from its square,
# and log loss has none.
def fit_trays(X, sown, sprouted, rate, steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        errors = (sprouted - sown / (1 + np.exp(-X @ w - b))) / sown.sum()
        w, b = w + 2 * rate * X.T @ errors, b + 2 * rate * errors.sum()
    return w, b


# %% role="mistake" name="no-sigmoid"
# You used the score as if it were the probability, which fits a straight line. The error of a seed
# is measured after the score has been squeezed between 0 and 1.
def fit_trays(X, sown, sprouted, rate, steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        errors = (sprouted - sown * (X @ w + b)) / sown.sum()
        w, b = w + rate * X.T @ errors, b + rate * errors.sum()
    return w, b


# %% [markdown] exercise="count-the-alarms" points=2 section="logistic-precision-recall"
# ## 5. Precision and recall from scratch
#
# A smoke detector sounds when its probability of fire is **at or above** a threshold.
#
# Write `alarm_report(fire, chance, threshold)` with NumPy alone. `fire` is an array of zeros and
# ones, with at least one 1, and `chance` holds the matching probabilities. Return a dict with four
# keys: the counts `"missed"` and `"false alarms"`, and the fractions `"precision"` and `"recall"`.
# If the detector never sounds, it has no precision: give `np.nan`.


# %% role="answer"
def alarm_report(fire, chance, threshold):
    ### BEGIN SOLUTION
    sounded = chance >= threshold
    caught = np.sum(sounded & (fire == 1))
    return {
        "missed": fire.sum() - caught,
        "false alarms": sounded.sum() - caught,
        "precision": caught / sounded.sum() if sounded.any() else np.nan,
        "recall": caught / fire.sum(),
    }
    ### END SOLUTION


# %% role="test"
@check.exercise("count-the-alarms", without="sklearn")
def _(observe):
    import numpy as np

    fire = np.array([1, 0, 0, 1, 0, 1, 0, 0])
    chance = np.array([0.9, 0.7, 0.6, 0.5, 0.4, 0.2, 0.1, 0.1])
    for threshold in (0.3, 0.5, 0.95):
        observe(f"the report at a threshold of {threshold}", alarm_report(fire, chance, threshold))
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(58)
    chance = rng.integers(1, 8, size=60) / 8
    fire = (rng.uniform(size=60) < chance).astype(int)
    for case, threshold in enumerate([0.0, 0.25, 0.7, 1.0], 1):
        observe(
            f"the report on another detector (case {case})", alarm_report(fire, chance, threshold)
        )
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Three counts give you everything: the fires, the alarms, and the cases that are both. Summing an
# array of `True` and `False` counts the `True`s.

# %% [markdown] role="hint"
# Both fractions have the same top. One asks how many alarms deserved attention, and the other how
# many fires got it. Which bottom can be zero?

# %% [markdown] role="reasoning"
# The fires that were caught are the true positives. The remaining fires are misses, and the
# remaining alarms are false. Precision divides the catches by the alarms, so with no alarms there is
# nothing to judge. Recall divides them by the fires, and for a silent detector it is plainly 0.


# %% role="alternative"
def alarm_report(fire, chance, threshold):
    _, fp, fn, tp = np.bincount(2 * fire + (chance >= threshold), minlength=4).tolist()
    precision = tp / (tp + fp) if tp + fp else float("nan")
    return {"recall": tp / (tp + fn), "precision": precision, "false alarms": fp, "missed": fn}


# %% role="mistake" name="swapped-precision-recall"
# Precision and recall have changed places. Precision is a share of the alarms, and recall is a share
# of the real fires.
def alarm_report(fire, chance, threshold):
    _, fp, fn, tp = np.bincount(2 * fire + (chance >= threshold), minlength=4).tolist()
    of_alarms = tp / (tp + fp) if tp + fp else np.nan
    return {"missed": fn, "false alarms": fp, "precision": tp / (tp + fn), "recall": of_alarms}


# %% role="mistake" name="strictly-above"
# A probability that equals the threshold does not set off your detector, and it should.
def alarm_report(fire, chance, threshold):
    _, fp, fn, tp = np.bincount(2 * fire + (chance > threshold), minlength=4).tolist()
    precision = tp / (tp + fp) if tp + fp else np.nan
    return {"missed": fn, "false alarms": fp, "precision": precision, "recall": tp / (tp + fn)}


# %% role="mistake" name="zero-for-undefined"
# A precision of 0 says that every alarm was false. A silent detector has no alarms to judge, so its
# precision is not a number at all.
def alarm_report(fire, chance, threshold):
    _, fp, fn, tp = np.bincount(2 * fire + (chance >= threshold), minlength=4).tolist()
    precision = tp / max(tp + fp, 1)
    return {"missed": fn, "false alarms": fp, "precision": precision, "recall": tp / (tp + fn)}


# %% [markdown] exercise="spam-threshold" points=2 section="logistic-threshold"
# ## 6. Mend a spam filter's threshold
#
# A mail service insists that at least the share `needed` of what it bins is really spam. Within that
# limit, it wants to catch all the spam it can.
#
# So `pick_threshold` should return a pair: the **lowest** of the `thresholds` whose precision is at
# least `needed`, and the recall at that threshold. Both figures must be honest about new mail: each
# email is to be judged by a model that did not train on it, using the splitter `folds`. Spam is
# coded 1, `model` is an unfitted pipeline, `thresholds` is in rising order, and at least one of them
# is good enough.
#
# The version below promises to catch nearly all spam. In use, it bins heaps of real mail. Find its
# **two** faults, and mend them.


# %% role="starter"
def pick_threshold(model, X, y, folds, thresholds, needed):
    chance = model.fit(X, y).predict_proba(X)[:, 1]
    for threshold in thresholds:
        binned = (chance >= threshold).astype(int)
        if precision_score(binned, y) >= needed:
            return threshold, recall_score(y, binned)
    raise ValueError("No threshold is precise enough.")


# %% role="answer"
def pick_threshold(model, X, y, folds, thresholds, needed):
    ### BEGIN SOLUTION
    chance = cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]
    for threshold in thresholds:
        binned = (chance >= threshold).astype(int)
        if precision_score(y, binned) >= needed:
            return threshold, recall_score(y, binned)
    raise ValueError("No threshold is precise enough.")
    ### END SOLUTION


# %% role="test"
@check.exercise("spam-threshold")
def _(observe):
    import numpy as np
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def inbox(seed):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(200, 20))
        y = (1.3 * X[:, :4].sum(axis=1) + rng.logistic(size=200) > 1).astype(int)
        model = make_pipeline(StandardScaler(), LogisticRegression())
        return model, X, y, StratifiedKFold(4, shuffle=True, random_state=seed)

    thresholds = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
    observe("the pair for a precision of 0.7", pick_threshold(*inbox(0), thresholds, 0.7))
    ### BEGIN HIDDEN TESTS
    for seed, needed in ((67, 0.7), (68, 0.83)):
        pair = pick_threshold(*inbox(seed), thresholds, needed)
        observe(f"the pair for another inbox (case {seed})", pair)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# One argument is never used. What was it for?

# %% [markdown] role="hint"
# At the lowest threshold even doubtful mail is binned, so the precision should be poor. Print the
# number that the `if` compares. Which score would be that high there?

# %% [markdown] role="reasoning"
# With its arguments swapped, `precision_score` gives the recall, which is highest at the lowest
# threshold, so the loop stopped at once. And probabilities for a model's own training rows are too
# good: a threshold tuned on them breaks its promise on new mail. Held-out probabilities mend that,
# and leave the test set unopened.


# %% role="alternative"
def pick_threshold(model, X, y, folds, thresholds, needed):
    chance = np.zeros(len(y))
    for fitting, held_out in folds.split(X, y):
        chance[held_out] = model.fit(X[fitting], y[fitting]).predict_proba(X[held_out])[:, 1]
    lowest = min(t for t in thresholds if any(chance >= t) and y[chance >= t].mean() >= needed)
    return [lowest, np.mean(chance[y == 1] >= lowest)]


# %% role="mistake" name="scored-on-training-rows"
# One fault is mended: that really is the precision. But it is measured on emails that the model has
# already studied, so it promises more than new mail will deliver.
def pick_threshold(model, X, y, folds, thresholds, needed):
    chance = model.fit(X, y).predict_proba(X)[:, 1]
    lowest = next(t for t in thresholds if precision_score(y, chance >= t) >= needed)
    return lowest, recall_score(y, chance >= lowest)


# %% role="mistake" name="swapped-precision-recall"
# One fault is mended: the probabilities are held out. But the number that you compare with `needed`
# is really the recall. scikit-learn's metrics care which argument comes first.
def pick_threshold(model, X, y, folds, thresholds, needed):
    chance = cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]
    lowest = next(t for t in thresholds if precision_score(chance >= t, y) >= needed)
    return lowest, recall_score(y, chance >= lowest)


# %% role="mistake" name="verdicts-for-probabilities"
# There is no second column to take. Unless you ask it for probabilities, `cross_val_predict` gives
# one verdict for each email, already cut at 0.5.
def pick_threshold(model, X, y, folds, thresholds, needed):
    chance = cross_val_predict(model, X, y, cv=folds)[:, 1]
    lowest = next(t for t in thresholds if precision_score(y, chance >= t) >= needed)
    return lowest, recall_score(y, chance >= lowest)


# %% [markdown] exercise="worth-inspecting" points=3 section="logistic-test"
# ## 7. Is the model worth money?
#
# A wind farm inspects a turbine when its predicted chance of a fault is at or above a threshold. A
# missed fault costs `miss_cost` dollars, a false alarm costs `alarm_cost`, and a right call costs
# nothing. Without a model, the farm could follow either of two blanket rules: inspect every turbine,
# or inspect none.
#
# Write `plan(validation, test, thresholds, miss_cost, alarm_cost)`. The first two are DataFrames
# with the columns `"fault"` (0 or 1) and `"chance"`, from a model that trained on neither.
# `thresholds` is a list in rising order.
#
# Make both choices by total cost on `validation`: the cheapest of the `thresholds` (the lowest, if
# several tie), and the cheaper blanket rule (they will not tie). Return a pair:
#
# 1. the chosen threshold;
# 2. the total dollars that it saves on `test` over the chosen blanket rule (negative if it loses).
#
# Then try it on the tables below, with false alarms at 200 dollars. Is the model worth having when a
# miss costs 1,000 dollars? And when it costs 50,000?


# %% role="given"
def turbines(seed, count=300):
    """Return simulated turbines: a model's chance of a fault, and whether there was one."""
    rng = np.random.default_rng(seed)
    chance = 1 / (1 + np.exp(-rng.normal(-2, 1.5, size=count)))
    return pd.DataFrame({"fault": (rng.uniform(size=count) < chance).astype(int), "chance": chance})


validation, test = turbines(1), turbines(2)
thresholds = [0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7]


# %% role="answer"
def plan(validation, test, thresholds, miss_cost, alarm_cost):
    ### BEGIN SOLUTION
    def cost(table, threshold):
        inspected, faulty = table["chance"] >= threshold, table["fault"] == 1
        return miss_cost * (faulty & ~inspected).sum() + alarm_cost * (inspected & ~faulty).sum()

    chosen = min(thresholds, key=lambda threshold: cost(validation, threshold))
    # A threshold of 0 inspects every turbine, and one of infinity inspects none.
    blanket = min([0, np.inf], key=lambda threshold: cost(validation, threshold))
    return chosen, cost(test, blanket) - cost(test, chosen)
    ### END SOLUTION


# %% role="test"
@check.exercise("worth-inspecting")
def _(observe):
    import numpy as np
    import pandas as pd

    def farm(seed, count=300):
        rng = np.random.default_rng(seed)
        chance = 1 / (1 + np.exp(-rng.normal(-2, 1.5, size=count)))
        fault = (rng.uniform(size=count) < chance).astype(int)
        return pd.DataFrame({"fault": fault, "chance": chance})

    grid = [0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7]
    for miss_cost in (500, 3000):
        pair = plan(farm(5), farm(6), grid, miss_cost, 200)
        observe(f"the plan when a miss costs {miss_cost} dollars", pair)
    ### BEGIN HIDDEN TESTS
    for case, costs in enumerate([(900, 350), (40_000, 150), (100, 130)], 1):
        pair = plan(farm(70 + case, 240), farm(80 + case, 170), grid, *costs)
        observe(f"the plan for another farm (case {case})", pair)
    earlier = pd.DataFrame({"fault": [0, 0, 0, 1, 1], "chance": [0.1, 0.1, 0.2, 0.6, 0.8]})
    later = pd.DataFrame({"fault": [1, 1, 1, 1, 0], "chance": [0.25, 0.2, 0.7, 0.9, 0.1]})
    pair = plan(earlier, later, [0.125, 0.25, 0.5, 0.75], 70, 60)
    observe("the plan for a small farm with tied thresholds", pair)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Start with an inner function that gives the total cost of one threshold on one table. Can a blanket
# rule be written as a threshold?

# %% [markdown] role="hint"
# Two things are chosen, and two are scored. If `test` appears in your code before both choices have
# been made, it has had a say in them.

# %% [markdown] role="reasoning"
# Dollars put the two kinds of mistake on one scale, which accuracy cannot do. The baseline is the
# best that the farm could do with no model, and when misses are dear, that is to inspect everything.
# Both choices are made before the test rows are opened, so the saving is an honest one. At 1,000
# dollars a miss the model pays. At 50,000, a few missed faults outweigh every inspection it saves.


# %% role="alternative"
def plan(validation, test, thresholds, miss_cost, alarm_cost):
    def bill(table, verdicts):
        _, alarms, misses, _ = confusion_matrix(table["fault"], verdicts, labels=[0, 1]).ravel()
        return alarms * alarm_cost + misses * miss_cost

    bills = [bill(validation, validation["chance"] >= t) for t in thresholds]
    chosen, share = thresholds[np.argmin(bills)], validation["fault"].mean()
    inspect_all = (1 - share) * alarm_cost < share * miss_cost
    return [chosen, bill(test, [inspect_all] * len(test)) - bill(test, test["chance"] >= chosen)]


# %% role="mistake" name="tuned-on-test"
# The test rows had a say in a choice that they then scored, so the saving is not one that the farm
# could have planned for. Choose both the threshold and the blanket rule on the validation rows.
def plan(validation, test, thresholds, miss_cost, alarm_cost):
    def cost(table, threshold):
        wrong = (table["chance"] >= threshold) != table["fault"]
        return np.where(table["fault"], miss_cost, alarm_cost) @ wrong

    chosen = min(thresholds, key=lambda t: cost(test, t))
    return chosen, min(cost(test, 0), cost(test, 2)) - cost(test, chosen)


# %% role="mistake" name="tuned-on-test"
def plan(validation, test, thresholds, miss_cost, alarm_cost):
    def cost(table, threshold):
        wrong = (table["chance"] >= threshold) != table["fault"]
        return np.where(table["fault"], miss_cost, alarm_cost) @ wrong

    chosen = min(thresholds, key=lambda t: cost(validation, t))
    return chosen, min(cost(test, 0), cost(test, 2)) - cost(test, chosen)


# %% role="mistake" name="weak-baseline"
# You always compare with inspecting nothing. When misses are dear, inspecting everything is the
# cheaper blanket rule, and the model takes credit for a saving that needs no model.
def plan(validation, test, thresholds, miss_cost, alarm_cost):
    def cost(table, threshold):
        wrong = (table["chance"] >= threshold) != table["fault"]
        return np.where(table["fault"], miss_cost, alarm_cost) @ wrong

    chosen = min(thresholds, key=lambda t: cost(validation, t))
    return chosen, cost(test, 2) - cost(test, chosen)


# %% role="mistake" name="swapped-costs"
# The two prices are on the wrong mistakes. A miss is a real fault that was not inspected, and a false
# alarm is an inspection of a sound turbine. Dearer misses should push the threshold down.
def plan(validation, test, thresholds, miss_cost, alarm_cost):
    def cost(table, threshold):
        wrong = (table["chance"] >= threshold) != table["fault"]
        return np.where(table["fault"], alarm_cost, miss_cost) @ wrong

    chosen, blanket = (min(ts, key=lambda t: cost(validation, t)) for ts in (thresholds, [0, 2]))
    return chosen, cost(test, blanket) - cost(test, chosen)


# %% role="mistake" name="scored-on-validation-rows"
# The threshold is right, but you measured its saving on the rows that chose it, where it was bound
# to look good. That is the test table's job.
def plan(validation, test, thresholds, miss_cost, alarm_cost):
    def cost(threshold):
        wrong = (validation["chance"] >= threshold) != validation["fault"]
        return np.where(validation["fault"], miss_cost, alarm_cost) @ wrong

    chosen = min(thresholds, key=cost)
    return chosen, min(cost(0), cost(2)) - cost(chosen)


# %% [markdown]
# ## Quiz
#
# Answer each question with one letter, in quotes.

# %% [markdown] quiz="rare-defects" section="logistic-baseline"
# ### Question 1
#
# Of 2,000 bottles, 40 are cracked. A camera system that flags cracked bottles is 97% accurate on
# the 2,000. What follows?
#
# - **a.** It flags about 97% of the cracked bottles.
# - **b.** About 97% of the bottles that it flags are cracked.
# - **c.** It is useless, because a rule that flags nothing is more accurate.
# - **d.** It makes more mistakes than flagging nothing, yet may catch every crack.

# %% [markdown] role="key" answer="d"
# - **a.** That would be its recall. Accuracy is a share of all the bottles, and nearly all of them
#   are sound.
# - **b.** That would be its precision, which accuracy does not reveal. With 60 mistakes and only 40
#   cracks, at least 20 flags are false.
# - **c.** Accuracy prices both kinds of mistake alike. Whether the system is useful depends on which
#   kind it makes, and what each costs.
# - **d.** It makes 60 mistakes against the baseline's 40, but all 60 could be false alarms. Only the
#   confusion matrix can say.

# %% [markdown] quiz="read-the-matrix" section="logistic-confusion-matrix"
# ### Question 2
#
# `confusion_matrix(y_test, predictions)` gives `[[70, 10], [5, 15]]`, with 1 as the positive class.
# What is the precision?
#
# - **a.** 0.60
# - **b.** 0.75
# - **c.** 0.85
# - **d.** 0.875

# %% [markdown] role="key" answer="a"
# - **a.** The right-hand column holds the 25 flagged cases, and 15 of them are real.
# - **b.** That reads along the bottom row, which holds the real positives. It is the recall.
# - **c.** That is the diagonal over the total, which is the accuracy.
# - **d.** That treats the top-left corner as the true positives. In scikit-learn the negative class
#   comes first.

# %% [markdown] quiz="rarer-disease" section="logistic-test"
# ### Question 3
#
# A model was tested in a clinic where 30% of patients have a disease. With the same threshold, it
# now screens a town where 1% do. Sick people look just as they did in the clinic, and so do healthy
# ones. What should you expect?
#
# - **a.** Precision and recall both stay about the same.
# - **b.** Recall falls, and precision stays about the same.
# - **c.** Precision falls, and recall stays about the same.
# - **d.** Precision rises, since there are fewer cases to miss.

# %% [markdown] role="key" answer="c"
# - **a.** The model is the same, but one of these fractions mixes sick and healthy people, and the
#   mix has changed.
# - **b.** Recall is computed among the sick alone, and each of them is as easy to spot as before.
# - **c.** The same share of the sick is caught. But there are far more healthy people for each sick
#   one, so false alarms make up more of the flags.
# - **d.** Misses do not appear in precision. It weighs true alarms against false ones.

# %% [markdown] quiz="honest-forecast" section="logistic-log-loss"
# ### Question 4
#
# A football team wins 70% of matches like today's. You must give the same probability of a win for
# each of many such matches. Which gives the lowest log loss in the long run?
#
# - **a.** 0.5, because it is never badly wrong.
# - **b.** 0.7, because it is the true share.
# - **c.** 0.99, because a win is the likelier result.
# - **d.** Anything above 0.5, as the verdict is the same.

# %% [markdown] role="key" answer="b"
# - **a.** A shrug costs 0.69 in every match. It is safe, but it wastes what you know about the team.
# - **b.** That costs about 0.61 a match. Both hedging and bluffing cost more.
# - **c.** The wins then cost almost nothing, but three matches in ten cost 4.6 each.
# - **d.** That is true of accuracy. Log loss uses the probability itself, with no threshold.

# %% [markdown] quiz="smaller-c" section="logistic-baseline"
# ### Question 5
#
# In a training set, 20% of the rows are positive. You refit a scaled `LogisticRegression` with
# `C=0.00001` in place of `C=1`. As in ridge, the intercept is not penalized. What happens to the
# predicted probabilities?
#
# - **a.** They move toward 0 and 1.
# - **b.** They all move toward 0.5.
# - **c.** They stay put, and only the threshold changes.
# - **d.** They all move toward 0.2.

# %% [markdown] role="key" answer="d"
# - **a.** That is what a weaker penalty does. `C` works the opposite way from `alpha`.
# - **b.** That needs the whole score to be 0, and the penalty leaves one part of the score free.
# - **c.** `C` is part of the cost that `fit` lowers, so it changes the weights. The threshold is a
#   separate choice, made afterward.
# - **d.** A strong penalty shrinks the weights to almost nothing. The intercept is left to give the
#   best constant probability, which is the share of positives.

# %% [markdown] quiz="recoded-target" section="logistic-positive-class"
# ### Question 6
#
# You swap the zeros and ones in a target, refit the same logistic regression, and score it at a
# threshold of 0.5 against the swapped labels. Which figure can change?
#
# - **a.** The accuracy.
# - **b.** The recall.
# - **c.** The log loss.
# - **d.** The size of each weight, ignoring its sign.

# %% [markdown] role="key" answer="b"
# - **a.** Every verdict is renamed along with every label, so the same rows are right.
# - **b.** Recall looks only at the class coded 1, and that is now the other group of rows.
# - **c.** Log loss asks what probability went to the thing that happened, whatever it is called.
# - **d.** Negating a score turns a probability into its complement, so the new fit is the old one
#   with every sign flipped.
