"""The small sets that come with scikit-learn."""

from dataclasses import dataclass

from gdviz.data.table import MemoryTable


@dataclass(frozen=True)
class Bundled:
    title: str
    x: str
    y: str
    hue: str | None = None
    target: str = "target"


BUNDLED = {
    "iris": Bundled("Iris", "sepal length", "petal width", hue="species", target="species"),
    "wine": Bundled("Wine", "total_phenols", "flavanoids", hue="cultivar", target="cultivar"),
    "diabetes": Bundled("Diabetes", "bmi", "progression", target="progression"),
    "breast-cancer": Bundled("Breast Cancer", "mean radius", "mean concavity", hue="diagnosis", target="diagnosis"),
    "linnerud": Bundled("Linnerud", "Waist", "Weight"),
    "digits": Bundled("Digits", "pixel_3_2", "pixel_4_2", target="digit"),
}


def bundled_table(name: str, two_classes: bool) -> tuple[MemoryTable, Bundled]:
    """The set and its usual columns."""
    from sklearn import datasets

    usual = BUNDLED[name]
    load = getattr(datasets, "load_" + name.replace("-", "_"))
    bunch = load(scaled=False) if name == "diabetes" else load()
    columns = dict(zip(bunch.feature_names, bunch.data.T, strict=True))
    if bunch.target.ndim == 2:
        columns |= zip(bunch.target_names, bunch.target.T, strict=True)
    else:
        columns[usual.target] = bunch.target_names[bunch.target] if "target_names" in bunch else bunch.target
    if two_classes and name == "iris":
        # Setosa stands clear of the others, so its log loss would have no minimum.
        columns = {key: column[bunch.target > 0] for key, column in columns.items()}
        usual = Bundled(usual.title, "petal length", "species")
    elif two_classes:
        usual = Bundled(usual.title, usual.x, usual.target)
    return MemoryTable(usual.title, columns), usual
