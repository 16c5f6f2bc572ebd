"""The made-up data behind each playground, with every fit that can be done ahead of time."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.preprocessing import StandardScaler

Values = dict[str, Any]


def with_best_line(x: np.ndarray, y: np.ndarray) -> Values:
    x, y = x.round(2), y.round(1)
    w, b = np.polyfit(x, y, 1)
    return {"x": x, "y": y, "best": {"w": w, "b": b}}


def drag_line() -> Values:
    rng = np.random.default_rng(4)
    distance = np.linspace(1.4, 8.6, 12) + rng.uniform(-0.2, 0.2, 12)
    return with_best_line(distance, 10 + 3 * distance + rng.normal(0, 3.5, 12))


def outlier() -> Values:
    rng = np.random.default_rng(1)
    temperature = np.linspace(12, 34, 12)
    return with_best_line(temperature, 5 * temperature - 30 + rng.normal(0, 9, 12)) | {"moved": 4}


def gradient_descent() -> Values:
    rng = np.random.default_rng(0)
    # Distances are not centred, which tilts and narrows the valley enough for a zigzag.
    distance = np.linspace(0.1, 2.9, 20)
    return with_best_line(distance, 5 + 2 * distance + rng.normal(0, 0.6, 20))


def polynomial_degree() -> Values:
    rng = np.random.default_rng(1)

    def readings(hours: np.ndarray) -> dict[str, np.ndarray]:
        temperature = 15 - 6 * np.cos(2 * np.pi * (hours - 4) / 24)
        return {"x": hours.round(2), "y": (temperature + rng.normal(0, 1.3, len(hours))).round(1)}

    train = readings(np.linspace(0.5, 23.5, 15) + rng.uniform(-0.4, 0.4, 15))
    # Test hours lie within the training hours, so the error is overfitting, not extrapolation.
    test = readings(rng.uniform(train["x"].min(), train["x"].max(), 60))
    grid = np.linspace(0, 24, 193)
    fits = []
    for degree in range(1, 13):
        curve = Polynomial.fit(train["x"], train["y"], degree)
        fits.append(
            {
                "degree": degree,
                "curve": curve(grid).round(2),
                "train": root_mean_squared_error(train["y"], curve(train["x"])),
                "test": root_mean_squared_error(test["y"], curve(test["x"])),
            }
        )
    return {"train": train, "test": test, "grid": grid, "fits": fits}


# Euros of monthly rent for each standard deviation of a feature. The last two are pure noise.
RENT_EFFECTS = {"Area": 150, "Rooms": 50, "Distance": -100, "Age": -45, "Door no.": 0, "Plants": 0}


def flats() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Standardized features and rents: X_train, X_test, y_train, y_test."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(220, len(RENT_EFFECTS)))
    X[:, 1] = 0.8 * X[:, 0] + 0.6 * X[:, 1]  # Larger flats have more rooms.
    y = 1000 + X @ list(RENT_EFFECTS.values()) + rng.normal(0, 110, len(X))
    X = StandardScaler().fit(X[:20]).transform(X)
    return X[:20], X[20:], y[:20], y[20:]


def penalty_path() -> Values:
    X_train, X_test, y_train, y_test = flats()
    # Two significant digits, so that the α on show is exactly the α that was fitted.
    alphas = [float(f"{alpha:.2g}") for alpha in np.logspace(-1, 3, 41)]

    def scored(model: Ridge | Lasso) -> Values:
        model.fit(X_train, y_train)
        return {
            "w": model.coef_,
            "train": root_mean_squared_error(y_train, model.predict(X_train)),
            "test": root_mean_squared_error(y_test, model.predict(X_test)),
        }

    return {
        "features": list(RENT_EFFECTS),
        "alphas": alphas,
        "Ridge": [scored(Ridge(alpha)) for alpha in alphas],
        "Lasso": [scored(Lasso(alpha, tol=1e-8)) for alpha in alphas],
    }


def threshold() -> Values:
    rng = np.random.default_rng(0)
    spam = np.repeat([0, 1], [50, 30])
    clue_train, clue_test = rng.normal(1.8 * spam[:, None], 1, size=(2, len(spam), 1))
    probability = LogisticRegression().fit(clue_train, spam).predict_proba(clue_test)[:, 1]
    return {
        "spam": spam,
        "probability": probability.clip(0.001, 0.999).round(3),
        "jitter": rng.uniform(-0.3, 0.3, len(spam)).round(2),
    }


FIGURES: dict[str, Callable[[], Values]] = {
    "drag-line": drag_line,
    "outlier": outlier,
    "gradient-descent": gradient_descent,
    "polynomial-degree": polynomial_degree,
    "penalty-path": penalty_path,
    "threshold": threshold,
}
