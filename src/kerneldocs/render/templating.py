"""All HTML comes from templates that escape what they are given."""

import jinja2
from markupsafe import Markup

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("kerneldocs.render"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def render_template(name: str, /, **values: object) -> Markup:
    return Markup(_TEMPLATES.get_template(name).render(values))
