"""Backends known by name. Each is a module in scikit-learn's style, and may have its known failures
in NAME.toml, those that an earlier major version adds in NAME.MAJOR.toml, and its profile in
NAME.profile.toml."""

# Each name, and how to install what it needs.
NAMES = {
    "reference": "pip install numpy",
    "sklearn": "pip install scikit-learn",
    "mlpack": "pip install mlpack",
    "scipy": "pip install scipy",
    "opencv": "pip install opencv-python-headless",
}
