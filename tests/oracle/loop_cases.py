"""Formulas with defs and loops, and what Python gives for them. A blank line ends a case."""

import ast

import numpy as np

ARRAYS = {
    "grid": (np.arange(20).reshape(4, 5) * 7 % 11 - 3) * 0.25,
    "signal": (np.arange(9, dtype=np.float32) * 5 % 7 - 2) * np.float32(0.5),
    "starts": np.array([[1, 6, 7], [27, 2, 97]]),
}

DEFS = """
def smooth(u):
    return 0.25 * (roll(u, 1, 0) + roll(u, -1, 0) + roll(u, 1, 1) + roll(u, -1, 1))
smooth(smooth(grid))

def scale(x, by=2, *, plus=v[0]): return x * by + plus
v = v + 5
scale(v) + scale(v, 3) * scale(plus=1, by=-1, x=v)

def shifted(x): return x + gain
gain = 1
first = shifted(v)
gain = 10
first * shifted(v)

def ends(x):
    '''The first and the last.

    Both are rows.'''
    x = x * 2
    return x[0], x[-1]
low, high = ends(t)
high - low + t[0]

def rk4(f, y, h=0.125):
    a = f(y); b = f(y + h / 2 * a); c = f(y + h / 2 * b)
    return y + h / 6 * (a + 2 * b + 2 * c + f(y + h * c))
def decay(y): return -y * y
for step in range(5):
    signal = rk4(decay, signal)
signal

def twice(f, x): return f(f(x))
def fourfold(x): return twice(square, x)
twice(fourfold, signal) + twice(np.negative, signal) + twice(int8, signal)

def outer(a):
    def inner(b): return a * b + c
    c = a + 1
    return inner(inner(2))
outer(v) + outer(3)

def sum(x: float, axis: int = 0) -> float: return x[axis]
sum(v) + np.sum(v)

def power(x, n):
    y = ones_like(x)
    for i in range(n):
        y = y * x
    return y
signal + power(signal, 3) * power(signal + 1, 0) - signal

def first(x): return second(x) + 1
def second(x): return x * 2
def unused(f, x): return f(x, key=missing)
first(v)
"""

RANGES = """
for i in range(3): v = v * 2 + i
v

for i in range(0): v = v + 1
for i in range(5, 2): v = v + 1
for i in range(2, 5, -1): v = v + 1
v

total = 0
for i in range(10, -3, -4): total = total * 3 + v * i
total

total = 0
for i in reversed(range(1, 11, 4)): total = total * 3 + t * i
total + i

a, b = signal, signal + 1
for i in range(5):
    a, b = b, a
    a, b = b - a, a + b
a * 8 + b

a, b, c = v, v * 2, v * 3
for i in range(4): a, b, c = b, c, a
a * 100 + b * 10 + c

a, b = 0, 1
for i in range(12): a, b = b, a + b
zeros(a // 48) + b

time = 0
for i in range(6):
    time += 0.25
    signal = signal + time
signal * time

for i in range(2, 6):
    last = signal * i
last + signal[i]

last = v
for i in range(0): last = grid
last

last = v
for i in range(2): last = grid * i
last

for i in range(0): v = t
v

for i in range(4):
    i = i * 2
    v = v + i
v + i

for i in range(3):
    scratch = grid[0] * i
    scratch = scratch[:2, None] * scratch
    grid = grid + scratch.sum()
grid

for i in range(4):
    grid = grid - grid.mean(axis=0) * 0.5 + i % 3 - i // 2 + (i > 1)
grid

for i in range(3): signal = signal * 0.5 + array([i, 1, 0.5], float32)[i] + int(i / 2) + float(i)
signal

for i in range(4): v = v + arange(i, i + 7, dtype=int16)
v

for i in range(4): v = roll(v, i) + v
v

for i in range(2): grid = grid @ grid.T @ grid * 0.125
grid

for step in range(7):
    grid[1:-1, 1:-1] = 0.25 * (grid[2:, 1:-1] + grid[:-2, 1:-1] + grid[1:-1, 2:] + grid[1:-1, :-2])
    grid[:, 0] = grid[:, 1]; grid[-1, :] = 0
grid

state = (signal, (signal * 2, 1))
def advance(state):
    x, (y, n) = state
    return x + y * n, (y - x, n + 1)
for i in range(4): state = advance(state)
state[0] + state[1][0] * state[1][1]

previous = None
for i in range(3):
    kept = previous
    previous = (v * i, i)
kept[0] + previous[1]

pair = (1, 2)
for i in range(3):
    old = pair
    pair = (pair[1] + i, old[0] * 5)
    v = v + old[0] - pair[1]
v
"""

RECURRENCES = """
y = zeros_like(grid)
for j in range(1, grid.shape[1]):
    y[:, j] = 0.5 * y[:, j - 1] + grid[:, j]
y

y = grid * 1
for j in range(1, len(y)): y[j] = 0.5 * y[j - 1] + y[j]
y

y = grid * 1
for j in range(3, -1, -1): y[:, j] -= y[:, j + 1] * 0.5
y

y = zeros_like(signal)
for n in range(2, len(y)):
    y[n] = signal[n] + 0.5 * signal[n - 1] + 0.75 * y[n - 1] - 0.25 * y[n - 2]
y

y = zeros_like(signal)
for n in range(len(y)): y[n] = signal[n] + y[n - 1] + signal[-n]
y

c = zeros_like(grid); d = zeros_like(grid)
c[0] = 0.25; d[0] = grid[0] / 4
for i in range(1, 4):
    m = 4 - c[i - 1]
    c[i] = 1 / m
    d[i] = (grid[i] - d[i - 1]) / m
for i in reversed(range(3)):
    d[i] -= c[i] * d[i + 1]
d

y = zeros_like(signal); level = 0
for n in range(len(y)):
    level = level * 0.5 + signal[n]
    y[n] = level
y + level

y = zeros(6, float32)
for n in range(6): y[n] = signal[n : n + 4].sum()
y

for n in range(0, 8, 2): signal[n : n + 2] = signal[n : n + 2][::-1] * n
signal

y = zeros_like(signal)
for n in range(9): y[n] = signal[: n + 1].max() + signal[n : n + 3].sum()
y

for j in range(1, 4): t[[1, 0], 1:, j] += t[[0, 0], :2, j - 1]
t

y = zeros_like(signal)
for n in range(7): y[v[n]] += signal[v[6 - n]]
y

w = v * 2
for i in range(1, 5): v[i] = v[i - 1] + 3; w = w * 2
v + w

for n in range(10): signal[n] = n
signal

for i in range(4):
    for j in range(1, 5):
        grid[i, j] += grid[i, j - 1] * 0.5 + grid[i - 1, j]
grid

for i in range(3):
    total = 0
    for j in range(i + 1):
        total = total + grid[j]
    grid[i + 1] = total
grid

for i in range(3):
    for j in range(2 - i): last = v * (10 * i + j)
last

last = v * 0
for i in range(4):
    for j in range(i % 2): last = v * i
    v = v + last
v

last = v
for i in range(2):
    for j in range(2): last = grid * j + i
    grid = grid + last
grid

for step in range(3):
    for j in range(1, 5): grid[:, j] += 0.5 * grid[:, j - 1]
    grid = grid - grid.max()
grid

for i in range(3): v[v > 4 + i] -= 2
v

for i in range(3): v = v + len(v[v > 5]) + i
v
"""

SEQUENCES = """
total = zeros_like(t)
for shift, axis in ((1, 0), (-1, 2)): total = total + roll(t, shift, axis)
total

for weight in 1, 0.5, 2: signal = signal * weight + 1
signal

total = 0
for row in grid: total = total * 2 + row
total

for i, (row, weight) in enumerate(zip(grid, [3, 1, 2]), start=1): signal = signal + row[i] * weight
signal

for i, row in zip(range(9, 0, -2), reversed(t)): v = v + row[1, 2] * i
v

for n in (6, 4, 3): v = v[:n] + 1
v

for x in (): v = v + x
for row in e: v = v + 1
v

for kind in (int8, float32):
    for i in range(2): v = v + ones(7, int8) * i
    v = v.astype(kind)
v
"""

WHILES = """
x = grid
while sum(x * x) > 0.01: x = x * 0.5
x

count = 0
while max(signal) < 40:
    signal = signal * 2 + 1
    count += 1
signal + count

while v[0] > 1: v = v - 1
v

n = 0
while n < 5: n += 2
v[:n]

error = 1
x = ones_like(grid)
while error > 1e-3:
    new = (x + (grid + 2) / x) / 2
    error = abs(new - x).max()
    x = new
x

n = 0
while any(v < 20):
    for i in range(2): v = v + i + 1
    n = n + 1
n

for i in range(3):
    while v.sum() < 50 * i: v = v + 1
v

n = 0
while signal[n] < 1.75: n += 1
signal[n] + n

def advance(state): return state[0] * 2, state[1] + 1
state = (v, 0)
while state[0].max() < 100: state = advance(state)
state[0] + state[1]

while len(v[v < 6]) > 1: v = v + 1
v
"""

# Python refuses an array as a condition, so it runs these on each element of the first name.
ELEMENT_WHILES = """
n = starts; steps = 0
while n != 1:
    n = where(n % 2 == 0, n // 2, 3 * n + 1)
    steps += 1
steps

c = grid * 0.25; z = zeros_like(c); n = zeros_like(c, int32)
while (abs(z) < 2) & (n < 50):
    z = z * z + c
    n = n + 1
z + n

a = starts; b = a * 0 + 42
while b > 0: a, b = b, a % b
a

x = signal
def halve(x): return x * 0.5
while x > 0.3:
    for i in range(2): x = halve(x) + 0.0625 * i
x

x = grid
while x > 100: x = x - 1
x

n = starts
for i in range(3):
    while n < 30 * i: n = n * 2 + i
n
"""


def split(cases):
    """The blank line in a docstring is followed by an indented one."""
    return [
        case.replace("\0", "\n\n ") for case in cases.strip().replace("\n\n ", "\0").split("\n\n")
    ]


def run(formula, arrays):
    *statements, last = ast.parse(formula).body
    names = vars(np) | {"np": np} | {name: array.copy() for name, array in arrays.items()}
    exec(compile(ast.Module(statements, []), "formula", "exec"), names)
    return eval(compile(ast.Expression(last.value), "formula", "eval"), names)


def run_on_each_element(formula, arrays):
    name = next(name for name in ARRAYS if name in formula.partition("\n")[0])
    results = [run(formula, {name: element}) for element in arrays[name].ravel()]
    return np.array(results).reshape(arrays[name].shape)


def cases():
    """Each formula, with the function that runs it."""
    plain = [
        each for text in (DEFS, RANGES, RECURRENCES, SEQUENCES, WHILES) for each in split(text)
    ]
    return [(each, run) for each in plain] + [
        (each, run_on_each_element) for each in split(ELEMENT_WHILES)
    ]
