"""Ways to say the same program differently. Each changes a `Program` in place, led by a seed."""

import ast
import inspect
import re
from dataclasses import dataclass, field
from importlib import import_module
from itertools import pairwise

from projects import code_cell, notebook_text

DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
LOADER = re.compile(r"\.(read_csv|DataFrame|normal|uniform)\(|(?<!def )\b(load|make)_\w+\(")
MISLEADING_NAMES = """
    X y labels features target groups patient_id date lagged shuffled sorted_rows scaled scaler
    smote resampled balanced stratified_folds time_series_split pipeline search best_score nested
    seed weights predictions threshold fold_scores spread baseline
"""
# Names in an unpacking claim a part of a split, so only other variables get these.
PART_NAMES = "X_train X_test y_train y_test train test holdout"
UNRELATED = [
    "import logging as other_log\nother_log.basicConfig(level='ERROR')",
    "other_words = 'train,test'.split(',')\nother_words.sort()",
    "other_sizes = {word: len(word) for word in ('a', 'bb')}\nprint(max(other_sizes.values()))",
    "def other_fit(text, width):\n    return text[:width].ljust(width)",
    "class OtherGame:\n    def score(self, hits):\n        return 3 * hits\n"
    "print('Final score:', OtherGame().score(2))",
    "try:\n    other_number = int('x')\nexcept ValueError:\n    other_number = 0",
    "from sklearn.datasets import load_digits as other_digits\n"
    "from sklearn.decomposition import PCA as OtherPCA\n"
    "print(OtherPCA(2).fit_transform(other_digits().data).shape)",
]


@dataclass
class Program:
    tree: ast.Module
    modules: dict[str, str] = field(default_factory=dict)
    # The statements at which cells start, if it is a notebook.
    cuts: list[int] = field(default_factory=list)

    @property
    def parts(self):
        """The script's text, or each cell's."""
        bounds = pairwise([*(self.cuts or [0]), None])
        return [unparse(self.tree.body[start:end]) for start, end in bounds]

    @property
    def name(self):
        return "rewritten.ipynb" if self.cuts else "rewritten.py"

    @property
    def files(self):
        text = notebook_text(list(map(code_cell, self.parts))) if self.cuts else self.parts[0]
        return {self.name: text, **self.modules}


def rename_variables(program, random):
    names = variables(program.tree)
    random.shuffle(names)
    rename(program.tree, {name: f"v{number}" for number, name in enumerate(names)})


def rename_misleadingly(program, random):
    unpacked = bound_names(nodes(program.tree, ast.Tuple))
    mapping = {}
    for name in variables(program.tree):
        pool = MISLEADING_NAMES if name in unpacked else MISLEADING_NAMES + PART_NAMES
        taken = {name, *mapping.values()}
        mapping[name] = random.choice([new for new in pool.split() if new not in taken])
    rename(program.tree, mapping)


def change_imports(program, random):
    lines, spellings = [], {}
    for number, (name, origin) in enumerate(imported_names(program.tree).items()):
        module, _, member = origin.rpartition(".")
        alias = f"imported{number}"
        styles = [(f"import {origin} as {alias}", alias)]
        if module:
            styles = [
                (f"from {module} import {member} as {alias}", alias),
                (f"import {module} as {alias}", f"{alias}.{member}"),
                (f"import {module}", origin),
            ]
        # A star import of model_selection trips over its experimental names.
        if "." in module and module != "sklearn.model_selection":
            styles.append((f"from {module} import *", member))
        line, spellings[name] = random.choice(styles)
        lines.append(line)
    _, rest = partition(program.tree.body, IMPORTS)
    program.tree.body = parse("\n".join(lines)) + [respell(node, spellings) for node in rest]


def use_keywords(program, random):
    for call in nodes(program.tree, ast.Call):
        names = parameter_names(call, program.tree)
        if 0 < len(call.args) <= len(names) and not any(nodes(call, ast.Starred)):
            call.keywords += map(ast.keyword, names, call.args)
            call.args = []
            random.shuffle(call.keywords)


def wrap_in_function(program, random):
    imports, rest = partition(program.tree.body, IMPORTS)
    call = random.choice(["main()", "if __name__ == '__main__':\n    main()"])
    program.tree.body = [*imports, function("main()", rest), *parse(call)]


def wrap_in_class(program, random):
    """Spreads the statements over methods, which share their variables as attributes."""
    outside, rest = partition(program.tree.body, IMPORTS + DEFINITIONS)
    scoped = [*outside, *(each.target for each in nodes(program.tree, ast.comprehension))]
    read_elsewhere = {name.id for node in scoped for name in nodes(node, ast.Name)}
    own = bound_names(rest)
    attributes = {name: f"self.{name}" for name in own if name not in read_elsewhere}
    still_global = [name for name in own if name in read_elsewhere]
    [job] = parse("class Job: pass")
    job.body, calls = [], ["job = Job()"]
    for start, end in pairwise([*cut_points(rest, random), None]):
        body = [ast.Global(still_global)] if still_global else []
        body += [respell(node, attributes) for node in rest[start:end]]
        job.body.append(function(f"step{start}(self)", body))
        calls.append(f"job.step{start}()")
    program.tree.body = [*outside, job, *parse("\n".join(calls))]


def move_loader(program, random):
    """Moves everything up to the statement that gets the data into another module."""
    imports, rest = partition(program.tree.body, IMPORTS)
    end = next((at for at, node in enumerate(rest, start=1) if LOADER.search(unparse([node]))), 1)
    moved = rest[:end]
    names = ", ".join(bound_names(moved, nested=False))
    if random.random() < 0.5:
        uses = f"import loading\n{names} = loading.{names.replace(', ', ', loading.')}"
    else:
        moved = [function("load()", [*moved, *parse(f"return {names}")])]
        uses = f"from loading import load\n{names} = load()"
    program.modules["loading.py"] = unparse(imports + moved)
    program.tree.body = imports + parse(uses) + rest[end:]


def cut_into_cells(program, random):
    program.cuts = cut_points(program.tree.body, random)


def add_unrelated_code(program, random):
    body = program.tree.body
    for code in random.sample(UNRELATED, 4):
        at = random.randint(0, len(body))
        body[at:at] = parse(code)


def combine(program, random):
    wrap = random.choice([wrap_in_function, wrap_in_class])
    for rewrite in (use_keywords, move_loader, wrap, add_unrelated_code, cut_into_cells):
        rewrite(program, random)


REWRITES = [
    rename_variables,
    rename_misleadingly,
    change_imports,
    use_keywords,
    wrap_in_function,
    wrap_in_class,
    move_loader,
    cut_into_cells,
    add_unrelated_code,
    combine,
]


def parse(code):
    return ast.parse(code).body


def unparse(statements):
    return ast.unparse(ast.fix_missing_locations(ast.Module(statements, []))) + "\n"


def function(signature, body):
    [definition] = parse(f"def {signature}: pass")
    definition.body = body
    return definition


def nodes(tree, kinds):
    return [node for node in ast.walk(tree) if isinstance(node, kinds)]


def partition(statements, kinds):
    matching = [node for node in statements if isinstance(node, kinds)]
    return matching, [node for node in statements if node not in matching]


def cut_points(statements, random):
    return [at for at in range(len(statements)) if at == 0 or random.random() < 0.5]


def bound_names(trees, nested=True):
    """What the trees assign or define; without `nested`, not inside their definitions."""
    found = set()
    for tree in trees:
        if isinstance(tree, DEFINITIONS):
            found.add(tree.name)
        if nested or not isinstance(tree, DEFINITIONS):
            found |= {name.id for name in nodes(tree, ast.Name) if isinstance(name.ctx, ast.Store)}
    return sorted(found)


def variables(tree):
    return sorted({*bound_names(tree.body), *(node.arg for node in nodes(tree, ast.arg))})


def imported_names(tree):
    """Each imported name, with the dotted name that it stands for."""
    return {
        alias.asname or alias.name: ".".join(
            filter(None, [getattr(node, "module", ""), alias.name])
        )
        for node in nodes(tree, IMPORTS)
        for alias in node.names
    }


def rename(tree, mapping):
    for call in nodes(tree, ast.Call):
        if isinstance(call.func, ast.Name) and call.func.id in mapping:
            for keyword in call.keywords:
                keyword.arg = mapping.get(keyword.arg, keyword.arg)
    for node in nodes(tree, ast.arg):
        node.arg = mapping[node.arg]
    for node in partition(tree.body, DEFINITIONS)[0]:
        node.name = mapping[node.name]
    respell(tree, mapping)


def respell(tree, spellings):
    """A spelling may be dotted, since the tree is only turned back into text."""
    for name in nodes(tree, ast.Name):
        name.id = spellings.get(name.id, name.id)
    return tree


def parameter_names(call, tree):
    """The names of a call's leading parameters, where they are certain."""
    imported = imported_names(tree)
    head, *attributes = ast.unparse(call.func).split(".")
    for definition in tree.body:
        if isinstance(definition, ast.FunctionDef) and [definition.name] == [head, *attributes]:
            return [parameter.arg for parameter in definition.args.args]
    origin = imported.get(head, "")
    if origin.startswith(("sklearn.", "imblearn.")) and all(map(str.isidentifier, attributes)):
        module, _, member = ".".join([origin, *attributes]).rpartition(".")
        parameters = inspect.signature(getattr(import_module(module), member)).parameters
        return [name for name, p in parameters.items() if p.kind == p.POSITIONAL_OR_KEYWORD]
    methods = ("fit", "fit_resample", "fit_transform", "transform", "predict", "score", "split")
    # Keras spells its first parameter `x`.
    if attributes and attributes[-1] in methods and "keras" not in imported:
        return ["X", "y"]
    return []
