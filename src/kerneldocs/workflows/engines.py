"""Chooses the engine: this machine, a command that leads to another, or Dask."""

import importlib.util

from kerneldocs.engines.engine import Engine
from kerneldocs.engines.local import LocalEngine
from kerneldocs.model.errors import UserError
from kerneldocs.model.settings import Settings
from kerneldocs.system.digests import Digests


def engine_for(settings: Settings, digests: Digests, local: Engine | None = None) -> Engine:
    local = local or LocalEngine(digests, settings.jobs, settings.environment)
    if settings.via and settings.dask:
        raise UserError("both --via and --dask are given, or their variables; keep one")
    if settings.via:
        from kerneldocs.engines.via import ViaEngine

        return ViaEngine(local, digests, settings)
    if settings.dask:
        if importlib.util.find_spec("distributed") is None:
            raise UserError("Dask is not installed; install kerneldocs[dask]")
        from kerneldocs.engines.dask import DaskEngine

        return DaskEngine(local, digests, settings)
    return local
