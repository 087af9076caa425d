"""All HTML comes from templates that escape what they are given."""

import contextlib

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from kerneldocs.system.storage import user_cache, write_atomically


class _Compiled(jinja2.BytecodeCache):
    """Compiling the templates is a tenth of what we add to a rebuild. Any failure is a miss."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(Exception):
            bucket.bytecode_from_string((user_cache() / "templates" / bucket.key).read_bytes())

    def dump_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(Exception):
            write_atomically(user_cache() / "templates" / bucket.key, bucket.bytecode_to_string())


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("kerneldocs.render"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    bytecode_cache=_Compiled(),
)


def render_template(name: str, /, **values: object) -> Markup:
    return Markup(_TEMPLATES.get_template(name).render(values))
