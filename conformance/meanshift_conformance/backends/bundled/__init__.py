"""Backends known by name. Each is a module in scikit-learn's style, with its known failures in
a TOML file of the same name."""

# Each name, and how to install what it needs.
NAMES = {
    "reference": "pip install numpy",
    "sklearn": "pip install scikit-learn",
    "mlpack": "pip install mlpack",
    "scipy": "pip install scipy",
    "opencv": "pip install opencv-python-headless",
}
