# %% [markdown]
# # Fit and score
#
# The grading benchmark's scikit-learn assignment: one split, two fitted models, and their scores.

# %% role="setup"
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, r2_score
from sklearn.model_selection import train_test_split

X_train, X_test, y_train, y_test = train_test_split(*load_diabetes(return_X_y=True), random_state=0)

# %% [markdown] exercise="model" points=2 section="baselines-gain"
# ## 1. The model
#
# Fit a `LinearRegression` called `model`, and store its test R² in `r2`.

# %% role="answer"
### BEGIN SOLUTION
model = LinearRegression().fit(X_train, y_train)
r2 = r2_score(y_test, model.predict(X_test))
### END SOLUTION


# %% role="test"
@check.exercise("model")
def _(observe):
    observe("`r2`", r2)
    ### BEGIN HIDDEN TESTS
    observe("the predictions for new patients", model.predict(X_test[:20] * 1.1))
    ### END HIDDEN TESTS


# %% role="mistake" name="swapped-r2"
# The truth comes first.
model = LinearRegression().fit(X_train, y_train)
r2 = r2_score(model.predict(X_test), y_test)

# %% [markdown] exercise="baseline" points=2 section="baselines-dummy"
# ## 2. The baseline
#
# Fit a mean `DummyRegressor` called `baseline`, and store its test MAE in `mae`.

# %% role="answer"
### BEGIN SOLUTION
baseline = DummyRegressor().fit(X_train, y_train)
mae = mean_absolute_error(y_test, baseline.predict(X_test))
### END SOLUTION


# %% role="test"
@check.exercise("baseline")
def _(observe):
    observe("`mae`", mae)
    ### BEGIN HIDDEN TESTS
    observe("the constant", baseline.constant_)
    ### END HIDDEN TESTS


# %% role="mistake" name="baseline-fitted-on-test"
# A baseline learns from training rows.
baseline = DummyRegressor().fit(X_test, y_test)
mae = mean_absolute_error(y_test, baseline.predict(X_test))
