# %% [markdown]
# # PyTorch: exercises
#
# These go with the chapter *The same line in PyTorch*. You will carry data into a model and out
# again, let autograd find slopes that you never derived, write an optimizer, keep an honest score,
# mend a loop, and train a model of your own.

# %% role="setup"
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from sklearn.preprocessing import StandardScaler
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

# %% [markdown] exercise="table-to-tensors" points=1 section="pytorch-tensors"
# ## 1. From a table to tensors
#
# Write `to_tensors(table, target)`. It takes a DataFrame of numbers, some of them integers, and the
# name of its target column. It returns a pair of tensors, `(features, targets)`, ready for a default
# `nn.Linear` with one output and for `nn.MSELoss`: both must have the dtype of the layer's weights,
# and `targets` must have the shape of its predictions.
#
# The features are all the other columns, in the table's order. Do not scale anything, and leave
# `table` unchanged.


# %% role="answer"
def to_tensors(table, target):
    ### BEGIN SOLUTION
    features = torch.tensor(table.drop(columns=target).to_numpy(), dtype=torch.float32)
    targets = torch.tensor(table[target].to_numpy(), dtype=torch.float32)
    return features, targets.reshape(-1, 1)
    ### END SOLUTION


# %% role="test"
@check.exercise("table-to-tensors")
def _(observe):
    import numpy as np
    import pandas as pd

    days = pd.DataFrame(
        {"sun": [2.5, 9.0, 6.5], "rentals": [140, 410, 290], "degrees": [11, 24, 18]},
        index=[7, 2, 5],
    )
    features, targets = to_tensors(days, "rentals")
    observe("the dtype of `features`", str(features.dtype))
    observe("the dtype of `targets`", str(targets.dtype))
    observe("`features`", features)
    observe("`targets`", targets)
    observe("the list of the table's columns afterward", list(days))
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(12)
    for names in (["d", "b", "a", "c"], ["b", "a"]):
        table = pd.DataFrame({name: rng.normal(size=6) for name in names})
        pair = to_tensors(table, "b")
        observe(f"the pair for a table of {len(names)} columns", pair)
        observe(f"each dtype for {len(names)} columns", [str(part.dtype) for part in pair])
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Go by way of NumPy: both a DataFrame and a Series have `to_numpy`. Then print the `dtype` and the
# `shape` of each tensor.

# %% [markdown] role="hint"
# Make an `nn.Linear(2, 1)` and call it on `torch.zeros(3, 2)`. What are the dtype and the shape of
# the result?

# %% [markdown] role="reasoning"
# `torch.tensor` keeps the dtype that it is given, which from pandas is `float64` or `int64`, so we
# ask for `float32`. The layer gives one row of outputs for each row of inputs. The targets must be a
# column too, or subtracting the two compares every target with every prediction.


# %% role="alternative"
def to_tensors(table, target):
    others = [name for name in table if name != target]
    return [torch.Tensor(table[names].to_numpy().tolist()) for names in (others, [target])]


# %% role="mistake" name="float64-into-float32"
# A tensor has kept the `float64` that pandas and NumPy use. A layer's weights are `float32`, and a
# matrix product will not mix the two. Both tensors should match the weights.
def to_tensors(table, target):
    features = torch.tensor(table.drop(columns=target).to_numpy())
    return features, torch.tensor(table[[target]].to_numpy()).float()


# %% role="mistake" name="float64-into-float32"
def to_tensors(table, target):
    features = torch.tensor(table.drop(columns=target).to_numpy())
    return features, torch.tensor(table[[target]].to_numpy())


# %% role="mistake" name="broadcast-targets"
# Your targets are flat, with shape `(n,)`, while predictions have shape `(n, 1)`. The loss would
# broadcast them and compare every target with every prediction.
def to_tensors(table, target):
    features = torch.tensor(table.drop(columns=target).to_numpy()).float()
    return features, torch.tensor(table[target].to_numpy()).float()


# %% role="mistake" name="target-among-features"
# The target column is still among the features, so a model could simply copy the answer.
def to_tensors(table, target):
    return torch.tensor(table.to_numpy()).float(), torch.tensor(table[[target]].to_numpy()).float()


# %% role="mistake" name="changed-the-input"
# The caller's table has lost its target column. Select the columns that you need without removing
# any from the original.
def to_tensors(table, target):
    targets = torch.tensor(table.pop(target).to_numpy()).float().reshape(-1, 1)
    return torch.tensor(table.to_numpy()).float(), targets


# %% [markdown] exercise="serve-the-model" points=2 section="pytorch-evaluate"
# ## 2. Put a trained model to work
#
# A bike shop has a trained PyTorch `model` with one output, and the fitted `StandardScaler` that
# prepared its training features. The staff know nothing of tensors or z-scores.
#
# Write `forecast(model, scaler, rows)` for them. `rows` is a NumPy array of raw features, with shape
# `(n, p)`, and `n` may be 1. Return the predictions as a **NumPy array of shape `(n,)`**. The model
# may arrive in training mode, and may contain dropout. Leave its weights and the scaler as they are.


# %% role="answer"
def forecast(model, scaler, rows):
    ### BEGIN SOLUTION
    features = torch.tensor(scaler.transform(rows), dtype=torch.float32)
    model.eval()
    with torch.no_grad():
        return model(features).numpy().ravel()
    ### END SOLUTION


# %% role="test"
@check.exercise("serve-the-model")
def _(observe):
    import numpy as np
    import torch
    from sklearn.preprocessing import StandardScaler

    def shop(seed, columns):
        rng = np.random.default_rng(seed)
        layer = torch.nn.Linear(columns, 1)
        with torch.no_grad():
            layer.weight[:] = torch.tensor(rng.uniform(10, 40, size=(1, columns)))
            layer.bias[:] = 250
        # In training mode this dropout blanks every feature, so the slip is the same on each run.
        model = torch.nn.Sequential(torch.nn.Dropout(1.0), layer)
        scaler = StandardScaler().fit(rng.normal(15, 5, size=(50, columns)))
        return model, scaler, rng.normal(18, 5, size=(4, columns))

    predictions = forecast(*shop(0, 2))
    observe("whether the result is a NumPy array", isinstance(predictions, np.ndarray))
    observe("the forecast for four days", predictions)
    model, scaler, rows = shop(0, 2)
    observe("the shape of the forecast for one day", np.shape(forecast(model, scaler, rows[:1])))
    ### BEGIN HIDDEN TESTS
    for columns in (1, 5):
        observe(f"the forecast for another shop (case {columns})", forecast(*shop(21, columns)))
    model, scaler, rows = shop(22, 3)
    forecast(model, scaler, rows)
    observe("the model's row of weights afterward", model[1].weight)
    observe("the scaler's `mean_` afterward", scaler.mean_)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# New rows must reach the model in just the form that its training rows did: the same scale and the
# same kind of number.

# %% [markdown] role="hint"
# Two separate switches matter when you predict. One changes how layers such as dropout act, and the
# other decides whether the output is tied to a graph.

# %% [markdown] role="reasoning"
# The weights were learned for z-scores made with the training means and spreads, so we reuse that
# scaler as it is. Its output is `float64` and must be converted. `eval` turns dropout off, `no_grad`
# lets the result go to NumPy, and `ravel` flattens the column, even a column of one row.


# %% role="alternative"
def forecast(model, scaler, rows):
    model.train(False)
    z_scores = torch.from_numpy((rows - scaler.mean_) / scaler.scale_).float()
    return np.array(model(z_scores).detach()[:, 0].tolist())


# %% role="mistake" name="float64-into-float32"
# The scaler hands back `float64`, also called double, and your tensor kept that dtype. The model's
# weights are `float32`, and a matrix product will not mix the two.
def forecast(model, scaler, rows):
    model.eval()
    return model(torch.tensor(scaler.transform(rows))).detach().numpy().ravel()


# %% role="mistake" name="unscaled-features"
# The model was given raw features, but its weights were learned for z-scores. It reads 18 degrees
# as 18 standard deviations above the mean.
def forecast(model, scaler, rows):
    model.eval()
    return model(torch.tensor(rows).float()).detach().numpy().ravel()


# %% role="mistake" name="scaler-refitted-on-test"
# You fitted a scaler to the new rows, so any run of days looks average, however hot it is. Use the
# means and spreads that were learned in training.
def forecast(model, scaler, rows):
    model.eval()
    return model(torch.tensor(scaler.fit_transform(rows)).float()).detach().numpy().ravel()


# %% role="mistake" name="no-eval"
# The model is still in training mode, so its dropout is blanking features. Pausing the recording
# does not change the mode.
def forecast(model, scaler, rows):
    with torch.no_grad():
        return model(torch.tensor(scaler.transform(rows)).float()).numpy().ravel()


# %% role="mistake" name="eval-for-no-grad"
# The output is still tied to a graph, so it cannot go to NumPy. Evaluation mode does not stop the
# recording.
def forecast(model, scaler, rows):
    model.eval()
    return model(torch.tensor(scaler.transform(rows)).float()).numpy().ravel()


# %% role="mistake" name="squeezed-too-far"
# A forecast for one day has come back with no dimensions at all. A bare `squeeze` removes every
# dimension of length 1, and here that includes the rows.
def forecast(model, scaler, rows):
    model.eval()
    return model(torch.tensor(scaler.transform(rows)).float()).detach().squeeze().numpy()


# %% [markdown] exercise="cooling-slopes" points=2 section="pytorch-autograd"
# ## 3. Slopes that you never derived
#
# Coffee does not cool along a straight line. In a room at 20 degrees, a better model is
#
# $$
# \text{temperature} = 20 + \text{gap} \times \text{keep}^{\,\text{minutes}},
# $$
#
# where `gap` is how much hotter than the room it starts, and `keep` is the share of that gap that
# survives each minute. The chapter's gradient formula is no use here, but autograd does not mind.
#
# Write `cooling_slopes(gap, keep, minutes, temperatures)`. `gap` and `keep` are Python floats, and
# the other two are `float32` tensors of shape `(n,)`. The loss is the model's mean squared error.
# Return its slope for `gap` and its slope for `keep`, as a pair of Python numbers.


# %% role="answer"
def cooling_slopes(gap, keep, minutes, temperatures):
    ### BEGIN SOLUTION
    gap = torch.tensor(gap, requires_grad=True)
    keep = torch.tensor(keep, requires_grad=True)
    predictions = 20 + gap * keep**minutes
    loss = ((temperatures - predictions) ** 2).mean()
    loss.backward()
    return gap.grad.item(), keep.grad.item()
    ### END SOLUTION


# %% role="test"
@check.exercise("cooling-slopes")
def _(observe):
    import numpy as np
    import torch

    minutes = torch.tensor([0.0, 5.0, 10.0, 20.0])
    temperatures = torch.tensor([88.0, 73.0, 61.0, 45.0])
    slopes = cooling_slopes(60.0, 0.9, minutes, temperatures)
    observe("the pair of slopes", slopes, rtol=1e-3)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(33)
    for case, (gap, keep) in enumerate([(35.0, 0.8), (85.0, 0.98)], 1):
        minutes = torch.tensor(rng.uniform(0, 30, size=12), dtype=torch.float32)
        slopes = cooling_slopes(gap, keep, minutes, 20 + 70 * 0.94**minutes)
        observe(f"the pair of slopes for another cup (case {case})", slopes, rtol=1e-3)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Autograd records only what happens to tensors that ask for it. Which two numbers do you want slopes
# for?

# %% [markdown] role="hint"
# Write the model and its loss with ordinary arithmetic; `**` works on tensors. `backward` returns
# nothing, so where does it leave its results?

# %% [markdown] role="reasoning"
# Once `gap` and `keep` are tracked tensors, every operation from them to the loss is recorded, and
# `backward` multiplies the slopes of those operations together. We only had to say how the loss is
# computed. The predictions and the temperatures are both flat here, so nothing needs reshaping.


# %% role="alternative"
def cooling_slopes(gap, keep, minutes, temperatures):
    both = torch.tensor([gap, keep], dtype=torch.float64, requires_grad=True)
    predictions = 20 + both[0] * torch.exp(minutes.double() * torch.log(both[1]))
    loss = nn.MSELoss()(predictions, temperatures.double())
    return torch.autograd.grad(loss, both)[0].tolist()


# %% role="mistake" name="broadcast-targets"
# One side of your subtraction is a column and the other is flat, so every temperature was compared
# with every prediction. What matters is that the two shapes match.
def cooling_slopes(gap, keep, minutes, temperatures):
    both = torch.tensor([gap, keep], requires_grad=True)
    ((temperatures.reshape(-1, 1) - 20 - both[0] * both[1] ** minutes) ** 2).mean().backward()
    return both.grad.tolist()


# %% role="mistake" name="sum-for-mean"
# Both slopes are `n` times too large. You added up the squared errors, and the loss is their mean.
def cooling_slopes(gap, keep, minutes, temperatures):
    both = torch.tensor([gap, keep], requires_grad=True)
    ((temperatures - 20 - both[0] * both[1] ** minutes) ** 2).sum().backward()
    return both.grad.tolist()


# %% role="mistake" name="values-for-slopes"
# These are the two parameters themselves. `backward` leaves a tensor's value alone, and stores its
# slope beside it.
def cooling_slopes(gap, keep, minutes, temperatures):
    both = torch.tensor([gap, keep], requires_grad=True)
    ((temperatures - 20 - both[0] * both[1] ** minutes) ** 2).mean().backward()
    return both.tolist()


# %% [markdown] exercise="own-optimizer" points=2 section="pytorch-scratch"
# ## 4. Be the optimizer
#
# An optimizer knows nothing about the model. It sees only a list of tensors and their slopes. Write
# one without `torch.optim`: `minimize(compute_loss, parameters, rate, steps)`.
#
# `parameters` is a list of any number of tensors that require gradients and have none yet.
# `compute_loss()` takes no arguments, and computes the loss from those very tensors. Take `steps`
# steps of plain gradient descent with the learning rate `rate`, so that the caller's tensors end up
# trained.
#
# Return a list of `steps` Python numbers: the loss **before** each step.


# %% role="answer"
def minimize(compute_loss, parameters, rate, steps):
    ### BEGIN SOLUTION
    history = []
    for _ in range(steps):
        loss = compute_loss()
        loss.backward()
        with torch.no_grad():
            for parameter in parameters:
                parameter -= rate * parameter.grad
                parameter.grad.zero_()
        history.append(loss.item())
    return history
    ### END SOLUTION


# %% role="test"
@check.exercise("own-optimizer", without="torch.optim")
def _(observe):
    import numpy as np
    import torch

    hours, bills = torch.tensor([1.0, 2.0, 3.0]), torch.tensor([70.0, 110.0, 160.0])
    w, b = torch.tensor(10.0, requires_grad=True), torch.tensor(5.0, requires_grad=True)
    history = minimize(lambda: ((bills - (w * hours + b)) ** 2).mean(), [w, b], 0.03, 5)
    observe("the pair `(w, b)` after five steps", (w, b))
    observe("the list of losses", history)
    tied = any(getattr(loss, "requires_grad", False) for loss in history)
    observe("whether any stored loss is tied to a graph", tied)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(43)
    X, y = (torch.tensor(rng.normal(size=(20, columns))).float() for columns in (3, 1))
    first, second, bias = parameters = [
        torch.tensor(rng.normal(size=shape), dtype=torch.float32, requires_grad=True)
        for shape in ((3, 2), (2, 1), (1,))
    ]
    history = minimize(lambda: ((y - X @ first @ second - bias) ** 2).mean(), parameters, 0.02, 8)
    observe("each parameter of another model", [first, second, bias], atol=1e-4)
    observe("the list of losses of another model", history)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Each step has four jobs: compute the loss, find the slopes, move every parameter, and leave things
# clean for the next step. Which of them should autograd not record?

# %% [markdown] role="hint"
# Inside `for parameter in parameters`, the name `parameter` is only a label on one of the caller's
# tensors. Does your update change the tensor, or move the label?

# %% [markdown] role="reasoning"
# `compute_loss` looks at the original tensors, so the update must happen inside them, with `-=`
# under `no_grad`. Since `backward` adds to `.grad`, each slope is cleared once it has been used.
# `item` keeps the number and lets the graph go. This is what `torch.optim.SGD` does by default.


# %% role="alternative"
def minimize(compute_loss, parameters, rate, steps):
    history = []
    while len(history) < steps:
        loss = compute_loss()
        history.append(float(loss.detach()))
        for parameter, slope in zip(parameters, torch.autograd.grad(loss, parameters), strict=True):
            parameter.detach().sub_(rate * slope)
    return history


# %% role="mistake" name="rebound-weights"
# The caller's tensors were never updated. An assignment such as `p = p - ...` makes a new, untracked
# tensor with no gradient, and moves only the name. Change the numbers inside the existing tensor.
def minimize(compute_loss, parameters, rate, steps):
    history = []
    for _ in range(steps):
        loss = compute_loss()
        loss.backward()
        with torch.no_grad():
            for parameter in parameters:
                parameter = parameter - rate * parameter.grad
        for parameter in parameters:
            parameter.grad.zero_()
        history.append(loss.item())
    return history


# %% role="mistake" name="rebound-weights"
def minimize(compute_loss, parameters, rate, steps):
    history = []
    for _ in range(steps):
        loss = compute_loss()
        loss.backward()
        with torch.no_grad():
            for parameter in parameters:
                parameter = parameter - rate * parameter.grad
                parameter.grad.zero_()
        history.append(loss.item())
    return history


# %% role="mistake" name="no-zero-grad"
# The first step is right, and the later ones go too far. `backward` adds to `.grad`, so each of your
# steps uses the sum of all the gradients so far.
def minimize(compute_loss, parameters, rate, steps):
    history = []
    for _ in range(steps):
        loss = compute_loss()
        loss.backward()
        with torch.no_grad():
            for parameter in parameters:
                parameter -= rate * parameter.grad
        history.append(loss.item())
    return history


# %% role="mistake" name="loss-kept-with-graph"
# Your list holds the loss tensors, each still tied to the graph that made it. In a long run they
# fill the memory, and they will not plot. Store plain numbers.
def minimize(compute_loss, parameters, rate, steps):
    history = []
    for _ in range(steps):
        loss = compute_loss()
        loss.backward()
        with torch.no_grad():
            for parameter in parameters:
                parameter -= rate * parameter.grad
                parameter.grad.zero_()
        history.append(loss)
    return history


# %% role="mistake" name="update-recorded"
# Autograd refuses to record a change made in place to a tensor whose slopes it is tracking. The
# update is no part of the model, so pause the recording while you make it.
def minimize(compute_loss, parameters, rate, steps):
    history = []
    for _ in range(steps):
        loss = compute_loss()
        loss.backward()
        for parameter in parameters:
            parameter -= rate * parameter.grad
            parameter.grad.zero_()
        history.append(loss.item())
    return history


# %% [markdown] exercise="rmse-in-batches" points=2 section="pytorch-record"
# ## 5. One score from many batches
#
# A test set that is too large to score at once arrives in batches. Write
# `rmse_in_batches(model, loader)`, which returns the model's **RMSE over all the rows** as a Python
# number. The batch size must make no difference to the result.
#
# `loader` is a `DataLoader` that yields `float32` features and targets, the targets with shape
# `(rows in the batch, 1)`. Make the predictions in evaluation mode, and with the recording paused.


# %% role="answer"
def rmse_in_batches(model, loader):
    ### BEGIN SOLUTION
    squared_error, rows = 0.0, 0
    model.eval()
    with torch.no_grad():
        for X_batch, y_batch in loader:
            squared_error += ((y_batch - model(X_batch)) ** 2).sum().item()
            rows += len(y_batch)
    return (squared_error / rows) ** 0.5
    ### END SOLUTION


# %% role="test"
@check.exercise("rmse-in-batches")
def _(observe):
    import numpy as np
    import torch
    from torch.utils.data import DataLoader, TensorDataset

    in_training_mode, recording = [], []

    class Watched(torch.nn.Linear):
        def forward(self, features):
            in_training_mode.append(self.training)
            recording.append(torch.is_grad_enabled())
            return super().forward(features)

    def model_and_loader(seed, rows, batch_size):
        rng = np.random.default_rng(seed)
        model = Watched(2, 1)
        model.load_state_dict({"weight": torch.tensor([[2.0, -1.0]]), "bias": torch.ones(1)})
        X, y = (torch.tensor(rng.normal(size=(rows, columns))).float() for columns in (2, 1))
        y[-1] += 9
        return model, DataLoader(TensorDataset(X, y), batch_size)

    rmse = rmse_in_batches(*model_and_loader(0, 10, 4))
    observe("the RMSE of 10 rows in batches of 4", rmse)
    observe("whether the model predicted in training mode", any(in_training_mode))
    observe("whether the predictions were recorded", any(recording))
    observe("whether the result is tied to a graph", getattr(rmse, "requires_grad", False))
    ### BEGIN HIDDEN TESTS
    observe("the RMSE with a last batch of one row", rmse_in_batches(*model_and_loader(54, 33, 16)))
    observe("the RMSE with equal batches", rmse_in_batches(*model_and_loader(55, 24, 8)))
    observe("the RMSE with a single batch", rmse_in_batches(*model_and_loader(56, 15, 64)))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# RMSE is built in three stages: add up, divide, take a root. Which of them can be done batch by
# batch, and which must wait until the end?

# %% [markdown] role="hint"
# Picture a batch of 99 rows and a batch of one. Under your method, how much say does that last row
# get?

# %% [markdown] role="reasoning"
# Sums can be added across batches, while means and roots cannot. So we keep the total squared error
# and the number of rows, and divide and take the root once. Every row then counts equally, however
# the rows were dealt out.


# %% role="alternative"
@torch.inference_mode()
def rmse_in_batches(model, loader):
    model.eval()
    losses = [(nn.MSELoss()(model(X), y).item(), len(y)) for X, y in loader]
    means, sizes = zip(*losses, strict=True)
    return np.sqrt(np.average(means, weights=sizes))


# %% role="mistake" name="unweighted-batch-losses"
# You averaged the batches' scores without their sizes, so a row in the short last batch has more
# say than the others. Every row should count once.
def rmse_in_batches(model, loader):
    model.eval()
    with torch.no_grad():
        return np.sqrt(np.mean([nn.MSELoss()(model(X), y).item() for X, y in loader]))


# %% role="mistake" name="unweighted-batch-losses"
def rmse_in_batches(model, loader):
    model.eval()
    with torch.no_grad():
        return np.mean([nn.MSELoss()(model(X), y).item() ** 0.5 for X, y in loader])


# %% role="mistake" name="root-taken-early"
# You took a root in each batch and averaged afterward. A mean of roots is not the root of the mean,
# so your score changes with the batch size.
def rmse_in_batches(model, loader):
    model.eval()
    with torch.no_grad():
        total = sum(nn.MSELoss()(model(X), y).item() ** 0.5 * len(y) for X, y in loader)
    return total / len(loader.dataset)


# %% role="mistake" name="mse-for-rmse"
# That is the mean squared error, rightly weighted. One more step brings it back to the target's
# unit.
def rmse_in_batches(model, loader):
    model.eval()
    with torch.no_grad():
        return sum(((y - model(X)) ** 2).sum().item() for X, y in loader) / len(loader.dataset)


# %% role="mistake" name="loss-kept-with-graph"
# Your total is a tensor that holds on to the graph of every batch, which uses up the memory that
# batches were meant to save. Pause the recording, and add up plain numbers.
def rmse_in_batches(model, loader):
    model.eval()
    total = sum(((y - model(X)) ** 2).sum() for X, y in loader)
    return (total / len(loader.dataset)) ** 0.5


# %% role="mistake" name="eval-for-no-grad"
# PyTorch built a graph for every batch, though no slopes are needed. Evaluation mode does not stop
# the recording.
def rmse_in_batches(model, loader):
    model.eval()
    total = sum(((y - model(X)) ** 2).sum().item() for X, y in loader)
    return (total / len(loader.dataset)) ** 0.5


# %% role="mistake" name="no-eval"
# The model predicted in training mode, where a layer such as dropout would spoil the score. Pausing
# the recording does not change the mode.
def rmse_in_batches(model, loader):
    with torch.no_grad():
        total = sum(((y - model(X)) ** 2).sum().item() for X, y in loader)
    return (total / len(loader.dataset)) ** 0.5


# %% [markdown] exercise="silent-loop" points=3 section="pytorch-mistakes"
# ## 6. Mend a silent loop
#
# `train` should take one step of the optimizer for each batch, on that batch's MSE alone. It returns
# one number for each epoch: the mean, over all rows, of the squared errors met during that epoch.
#
# It raises no error and prints no warning, yet it has **three** faults. Mend them all inside
# `train`. It must work with loaders like the one in the next cell, which you cannot change.
#
# After each repair, run `try_out(train)` in a cell of your own, and read the loss curve. A healthy
# loop falls smoothly, and soon lies just above the dotted line.


# %% role="given"
def try_out(train):
    """Train a fresh model on simulated data, and plot the losses that `train` returns."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 2))
    y = X @ [3, -2] + rng.normal(4, 1, size=100)
    dataset = TensorDataset(torch.tensor(X).float(), torch.tensor(y).float())
    model = nn.Linear(2, 1)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05)
    history = train(model, DataLoader(dataset, batch_size=8), optimizer, epochs=8)
    plt.plot(range(1, 9), history, "o-")
    plt.axhline(1, color="black", linestyle=":")
    plt.xlabel("Epoch")
    plt.ylabel("Training loss (MSE)")
    plt.show()


# %% role="starter"
def train(model, loader, optimizer, epochs):
    history = []
    model.train()
    for _ in range(epochs):
        total = 0.0
        optimizer.zero_grad()
        for X_batch, y_batch in loader:
            predictions = model(X_batch)
            loss = ((y_batch - predictions) ** 2).mean()
            loss.backward()
            total += loss.item() * len(X_batch)
        history.append(total / len(loader.dataset))
    return history


# %% role="answer"
def train(model, loader, optimizer, epochs):
    ### BEGIN SOLUTION
    history = []
    model.train()
    for _ in range(epochs):
        total = 0.0
        for X_batch, y_batch in loader:
            optimizer.zero_grad()
            predictions = model(X_batch)
            loss = ((y_batch.reshape(-1, 1) - predictions) ** 2).mean()
            loss.backward()
            optimizer.step()
            total += loss.item() * len(X_batch)
        history.append(total / len(loader.dataset))
    return history
    ### END SOLUTION


# %% role="test"
@check.exercise("silent-loop")
def _(observe):
    import numpy as np
    import torch
    from torch.utils.data import DataLoader, TensorDataset

    def run(case, seed, rows, columns, batch_size, epochs, kind):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(rows, columns))
        y = X @ rng.uniform(1, 3, size=columns) + rng.normal(4, 1, size=rows)
        dataset = TensorDataset(torch.tensor(X).float(), torch.tensor(y).float())
        model = torch.nn.Linear(columns, 1)
        model.load_state_dict({"weight": -torch.ones(1, columns), "bias": torch.ones(1)})
        optimizer = kind(model.parameters(), lr=0.05)
        history = train(model, DataLoader(dataset, batch_size), optimizer, epochs)
        observe(f"the weight and bias {case}", (model.weight, model.bias), atol=1e-4)
        observe(f"the list of losses {case}", history)

    run("after three epochs", 0, 20, 2, 8, 3, torch.optim.SGD)
    ### BEGIN HIDDEN TESTS
    run("on other data", 64, 33, 3, 16, 4, torch.optim.SGD)
    run("with another optimizer", 65, 30, 1, 7, 2, torch.optim.Adam)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Tick off the five steps of the loop. Is each one there, and does each happen once for every batch?

# %% [markdown] role="hint"
# If the curve falls but levels off too high, print the shape of `y_batch - predictions`. How many
# errors should a batch of 8 rows have?

# %% [markdown] role="reasoning"
# With no `step`, the slopes were found and never used. With `zero_grad` only once an epoch, each
# batch's gradient was piled on those before it. And the loader's targets are flat, so subtracting a
# column compared every target with every prediction, which teaches a model to guess the mean. The
# first fault hid the other two: mend one thing at a time, and look again.


# %% role="alternative"
def train(model, loader, optimizer, epochs):
    history = []
    for _ in range(epochs):
        squares = []
        for X_batch, y_batch in loader:
            squared = (model(X_batch)[:, 0] - y_batch) ** 2
            squared.mean().backward()
            optimizer.step()
            model.zero_grad()
            squares += squared.tolist()
        history.append(np.mean(squares))
    return history


# %% role="mistake" name="no-step"
# The shapes match now, but the weights never move. `backward` only finds the slopes. The optimizer
# must be told to use them, and before they are cleared.
def train(model, loader, optimizer, epochs):
    history = []
    for _ in range(epochs):
        total = 0.0
        for X_batch, y_batch in loader:
            optimizer.zero_grad()
            loss = ((y_batch - model(X_batch)[:, 0]) ** 2).mean()
            loss.backward()
            total += loss.item() * len(X_batch)
        history.append(total / len(loader.dataset))
    return history


# %% role="mistake" name="no-zero-grad"
# The weights move now, but each step also uses the gradients of earlier batches, because `backward`
# adds to what is there. How often is the old gradient cleared?
def train(model, loader, optimizer, epochs):
    history = []
    for _ in range(epochs):
        total = 0.0
        optimizer.zero_grad()
        for X_batch, y_batch in loader:
            loss = ((y_batch - model(X_batch)[:, 0]) ** 2).mean()
            loss.backward()
            optimizer.step()
            total += loss.item() * len(X_batch)
        history.append(total / len(loader.dataset))
    return history


# %% role="mistake" name="no-zero-grad"
def train(model, loader, optimizer, epochs):
    history = []
    for _ in range(epochs):
        total = 0.0
        optimizer.zero_grad()
        for X_batch, y_batch in loader:
            loss = ((y_batch - model(X_batch)) ** 2).mean()
            loss.backward()
            optimizer.step()
            total += loss.item() * len(X_batch)
        history.append(total / len(loader.dataset))
    return history


# %% role="mistake" name="broadcast-targets"
# The five steps are in order, but the model is learning to guess the mean. This loader's targets
# have shape `(n,)` and the predictions `(n, 1)`, so each target is compared with every prediction.
def train(model, loader, optimizer, epochs):
    history = []
    for _ in range(epochs):
        total = 0.0
        for X_batch, y_batch in loader:
            optimizer.zero_grad()
            loss = ((y_batch - model(X_batch)) ** 2).mean()
            loss.backward()
            optimizer.step()
            total += loss.item() * len(X_batch)
        history.append(total / len(loader.dataset))
    return history


# %% role="mistake" name="one-step-an-epoch"
# The weights move only once an epoch, by the sum of all the batches' gradients. Each batch should
# get a step of its own, from its own gradient.
def train(model, loader, optimizer, epochs):
    history = []
    for _ in range(epochs):
        total = 0.0
        optimizer.zero_grad()
        for X_batch, y_batch in loader:
            loss = ((y_batch - model(X_batch)[:, 0]) ** 2).mean()
            loss.backward()
            total += loss.item() * len(X_batch)
        optimizer.step()
        history.append(total / len(loader.dataset))
    return history


# %% role="mistake" name="unweighted-batch-losses"
# The training is right, but the record is not. A plain average of the batch losses gives the rows
# of the short last batch too much say. That part of the original was sound.
def train(model, loader, optimizer, epochs):
    history = []
    for _ in range(epochs):
        losses = []
        for X_batch, y_batch in loader:
            optimizer.zero_grad()
            loss = ((y_batch - model(X_batch)[:, 0]) ** 2).mean()
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        history.append(np.mean(losses))
    return history


# %% [markdown] exercise="heat-pumps" points=3 section="pytorch-loop"
# ## 7. Train one yourself
#
# A power company wants to predict how many kilowatt-hours (kWh) a home's heat pump uses in a day.
# Every town needs its own model, so it asks you for a recipe.
#
# Write `fit_town(X, y)`. It takes NumPy arrays like those in the next cell, and returns a pair
# `(model, scaler)`: an `nn.Linear(4, 1)` that you have trained with a PyTorch optimizer, and a fitted
# `StandardScaler`. The check passes raw rows through your scaler and then, as `float32`, through your
# model. What comes out must be in kWh.
#
# The RMSE must be **at most 2.4 kWh**, both on the first 100 homes below and, after your function
# has been run on 400 homes of a similar town, on new homes from that town. The noise alone causes
# about 2, and guessing the mean gives about 11.
#
# The optimizer, learning rate, batch size and number of epochs are yours to choose. The chapter's
# settings will not do, so plot your loss curve and decide what to change. A thousand steps are
# plenty, and a good recipe works under any seed.


# %% role="given"
def simulate_town(seed, homes=400):
    """Return features (floor m², outdoor °C, year built, occupants) and daily use in kWh."""
    rng = np.random.default_rng(seed)
    effects = np.array([0.12, -1.1, -0.15, 1.0]) * rng.uniform(0.8, 1.2, size=4)
    X = rng.uniform([50, -10, 1940, 1], [220, 12, 2020, 6], size=(homes, 4)).round()
    return X, 45 + (X - [135, 1, 1980, 3]) @ effects + rng.normal(0, 2, size=homes)


X_town, y_town = simulate_town(1)


# %% role="answer"
def fit_town(X, y):
    ### BEGIN SOLUTION
    scaler = StandardScaler().fit(X)
    features = torch.tensor(scaler.transform(X), dtype=torch.float32)
    targets = torch.tensor(y, dtype=torch.float32).reshape(-1, 1)

    torch.manual_seed(0)
    loader = DataLoader(TensorDataset(features, targets), batch_size=50, shuffle=True)
    model = nn.Linear(4, 1)
    loss_function = nn.MSELoss()
    optimizer = torch.optim.Adam(model.parameters(), lr=0.5)
    for _ in range(30):
        for X_batch, y_batch in loader:
            optimizer.zero_grad()
            loss = loss_function(model(X_batch), y_batch)
            loss.backward()
            optimizer.step()
    return model, scaler
    ### END SOLUTION


# %% role="secret"
X_other, y_other = simulate_town(80425, homes=700)
unseen = {
    "town features": X_other[:400],
    "town targets": y_other[:400],
    "new homes": X_other[400:],
}
bounds = {
    "the predictions for the first 100 homes": {
        "targets": y_town[:100],
        "metric": "rmse",
        "at_most": 2.4,
    },
    "the predictions for new homes in another town": {
        "targets": y_other[400:],
        "metric": "rmse",
        "at_most": 2.4,
    },
}


# %% role="test"
@check.exercise("heat-pumps")
def _(observe):
    import torch

    def predict(model, scaler, rows):
        with torch.no_grad():
            return model(torch.tensor(scaler.transform(rows), dtype=torch.float32))

    X, y = simulate_town(1)
    model, scaler = fit_town(X.copy(), y)
    observe("whether `model` is an `nn.Linear`", isinstance(model, torch.nn.Linear))
    # The RMSE decides the verdict. `atol` only helps to recognize a known mistake.
    observe("the predictions for the first 100 homes", predict(model, scaler, X[:100]), atol=6)
    ### BEGIN HIDDEN TESTS
    model, scaler = fit_town(check.unseen("town features"), check.unseen("town targets"))
    predictions = predict(model, scaler, check.unseen("new homes"))
    observe("the predictions for new homes in another town", predictions, atol=6)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Look at the loss curve before you change anything. Is it flat from the start, still falling at the
# end, leaping to `nan`, or level at the loss of guessing the mean? Each has a different cause.

# %% [markdown] role="hint"
# The bias starts near 0 and has to reach the mean of `y`. Adam moves a parameter by roughly `lr` in
# a step. How far can it get in the number of steps that you allow?

# %% [markdown] role="reasoning"
# Scaling the features makes the bowl round, but it does not bring the bottom any closer: the bias
# must still travel from about 0 to about 45. At the chapter's rate of 0.01, Adam would need at least
# 4,500 steps. At 0.5 it arrives within 240. Plain SGD at 0.1 works too, since its steps are long
# while the slope is steep. A learning rate belongs to a problem, and has to be chosen afresh.


# %% role="alternative"
def fit_town(X, y):
    scaler, model = StandardScaler(), nn.Linear(4, 1)
    features, targets = torch.tensor(scaler.fit_transform(X)).float(), torch.tensor(y).float()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(60):
        ((model(features).flatten() - targets) ** 2).mean().backward()
        optimizer.step()
        optimizer.zero_grad()
    return model, scaler


# %% role="mistake" name="broadcast-targets"
# Your model gives nearly the mean for every home. That is what it learns when targets of shape
# `(n,)` meet predictions of shape `(n, 1)`, and each prediction is compared with every target.
def fit_town(X, y):
    torch.manual_seed(0)
    scaler, model = StandardScaler(), nn.Linear(4, 1)
    features, targets = torch.tensor(scaler.fit_transform(X)).float(), torch.tensor(y).float()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(60):
        optimizer.zero_grad()
        ((model(features) - targets) ** 2).mean().backward()
        optimizer.step()
    return model, scaler


# %% role="mistake" name="barely-trained"
# The predictions are still near zero, where a new layer starts. If your loss curve is flat, the
# optimizer is not stepping this model. If it is falling, the steps are far too short or too few. And
# if you scaled the targets, the output is not in kWh.
def fit_town(X, y):
    torch.manual_seed(0)
    scaler, model = StandardScaler(), nn.Linear(4, 1)
    features, targets = torch.tensor(scaler.fit_transform(X)).float(), torch.tensor(y).float()
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(40):
        optimizer.zero_grad()
        ((model(features).flatten() - targets) ** 2).mean().backward()
        optimizer.step()
    return model, scaler


# %% role="mistake" name="unscaled-features"
# The training diverged to `nan`. The usual cause is that the model was trained on raw columns, where
# a year near 2,000 makes the bowl very steep. If it did get z-scores, the learning rate is too high.
def fit_town(X, y):
    torch.manual_seed(0)
    scaler, model = StandardScaler().fit(X), nn.Linear(4, 1)
    features, targets = torch.tensor(X).float(), torch.tensor(y).float()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(60):
        optimizer.zero_grad()
        ((model(features).flatten() - targets) ** 2).mean().backward()
        optimizer.step()
    return model, scaler


# %% role="mistake" name="float64-into-float32"
# The features reached the layer as `float64`, also called double, which is what NumPy and the scaler
# give you. The layer's weights are `float32`, and the two will not mix.
def fit_town(X, y):
    scaler, model = StandardScaler(), nn.Linear(4, 1)
    features, targets = torch.tensor(scaler.fit_transform(X)), torch.tensor(y)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(60):
        optimizer.zero_grad()
        ((model(features).flatten() - targets) ** 2).mean().backward()
        optimizer.step()
    return model, scaler


# %% [markdown]
# ## Quiz
#
# Answer each question with one letter, in quotes.

# %% [markdown] quiz="backward-twice" section="pytorch-autograd"
# ### Question 1
#
# ```python
# w = torch.tensor(3.0, requires_grad=True)
# (w**2).backward()
# (5 * w).backward()
# ```
#
# The slope of $w^2$ at 3 is 6. What are `w` and `w.grad` now?
#
# - **a.** 3 and 5.
# - **b.** 3 and 30.
# - **c.** 3 and 11.
# - **d.** -8 and 0.

# %% [markdown] role="key" answer="c"
# - **a.** That assumes that a new gradient replaces the old one. If it did, no loop would need
#   `zero_grad`.
# - **b.** Slopes are multiplied along one chain of operations. These are two separate computations.
# - **c.** `backward` moves nothing, and it adds to `.grad`: first 6, then 5 more.
# - **d.** `backward` only finds slopes. Moving the weight and clearing its slope are separate jobs.

# %% [markdown] quiz="stale-optimizer" section="pytorch-parts"
# ### Question 2
#
# You have trained a model in a notebook. To start afresh, you run `model = nn.Linear(8, 1)` again,
# and then the training loop, but not the line that made the optimizer. What happens?
#
# - **a.** The loop runs, and the new model learns nothing.
# - **b.** The new model trains as usual, because it has the same name.
# - **c.** The new model carries on from the old model's weights.
# - **d.** `optimizer.step()` raises an error about missing parameters.

# %% [markdown] role="key" answer="a"
# - **a.** The optimizer still holds the old model's tensors. The new ones get slopes, but nothing
#   steps them.
# - **b.** An optimizer is handed tensors, and never sees the name of your variable.
# - **c.** A new layer starts from small random weights. Nothing copies the old ones into it.
# - **d.** The optimizer's parameters still exist, and it quietly skips any that have no gradient.

# %% [markdown] quiz="snapshot" section="pytorch-evaluate"
# ### Question 3
#
# Before training, you save `start = model.weight.detach()`. Training cuts the loss from 9 to 1. Yet
# `model.weight - start` is all zeros. Why?
#
# - **a.** `detach` froze the weights, so only the bias could learn.
# - **b.** The optimizer keeps the trained weights to itself until you call `eval`.
# - **c.** The changes are too small to show in `float32`.
# - **d.** `start` shares its numbers with the weights, so it changed too.

# %% [markdown] role="key" answer="d"
# - **a.** `detach` returns a second tensor that is cut loose from the graph. The original is still
#   tracked, and still learns.
# - **b.** Every `step` writes straight into the model's own tensors. `eval` only sets a mode.
# - **c.** About seven digits are plenty to show a change that cut the loss so far.
# - **d.** The optimizer updates in place, so `start` moved too. A snapshot needs `clone`.

# %% [markdown] quiz="level-at-the-variance" section="pytorch-mistakes"
# ### Question 4
#
# Your targets have a variance of 25, and `LinearRegression` reaches a training MSE of 6. Your
# PyTorch loss falls smoothly from 140 and levels off at 25. What should you check first?
#
# - **a.** Whether `optimizer.step()` is called.
# - **b.** Whether predictions and targets have the same shape.
# - **c.** Whether the features were converted from `float64` to `float32`.
# - **d.** Whether `model.train()` is called.

# %% [markdown] role="key" answer="b"
# - **a.** Without it the weights would never move, and the loss could not have fallen.
# - **b.** The variance is the loss of guessing the mean, and that is what a model learns when
#   broadcasting compares each prediction with all the targets.
# - **c.** Features of the wrong dtype stop the program at the first prediction. This one ran.
# - **d.** That only sets a mode, and a linear layer learns equally well in either.

# %% [markdown] quiz="adam-beats-the-formula" section="pytorch-agreement"
# ### Question 5
#
# On the same features, one run of `nn.Linear` with Adam has a test $R^2$ of 0.583, and
# `LinearRegression` has 0.579. What is the soundest reading?
#
# - **a.** Adam reached a lower training MSE than least squares did.
# - **b.** `nn.Linear` is a neural network, so it can follow slight curves.
# - **c.** Adam stopped at a spot that happens to suit these test rows.
# - **d.** Test rows must have leaked into the training.

# %% [markdown] role="key" answer="c"
# - **a.** No linear model can. Least squares is the very bottom of the training bowl.
# - **b.** The layer computes a weighted sum plus a bias, which is the same model as before.
# - **c.** Mini-batches leave the weights hovering near the least-squares ones. Another seed could
#   as well land on the other side.
# - **d.** Least squares is unbeatable only on the training rows. On other rows, a slightly different
#   line can come out ahead with no leak at all.

# %% [markdown] quiz="adam-step-size" section="pytorch-parts"
# ### Question 6
#
# You convert the targets from thousands of dollars to dollars, so the best weights become 1,000
# times larger. You train with Adam, at the same `lr` and for the same few hundred steps that were
# enough before. What do you expect?
#
# - **a.** The weights end far short, because the steps are no longer than before.
# - **b.** The run diverges, because the slopes are about 1,000 times larger.
# - **c.** It converges as before, because Adam adapts to any unit.
# - **d.** It converges sooner, because steeper slopes give longer steps.

# %% [markdown] role="key" answer="a"
# - **a.** Adam moves a parameter by roughly `lr` in a step, however steep the slope, and there is
#   now 1,000 times as far to go.
# - **b.** Adam divides each step by the typical size of the recent slopes, so larger slopes do not
#   make it leap.
# - **c.** Adam adapts to the size of the slopes. It does not know how far away the bottom is.
# - **d.** Steps grow with the slope under plain SGD. Recall the second change that Adam makes.
