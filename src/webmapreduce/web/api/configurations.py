from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Router, Status

from webmapreduce.web.api.paging import paged
from webmapreduce.web.api.settings import SettingsIn, SettingsOut
from webmapreduce.web.jobs import actions
from webmapreduce.web.jobs.models import Configuration
from webmapreduce.web.pages import Request

router = Router()


class ConfigurationOut(SettingsOut):
    mapper: str
    reducer: str
    combiner: str
    earlier_steps: list[dict[str, Any]]
    current: bool
    created: datetime


@router.post("", response={201: ConfigurationOut})
def save_a_configuration(request: Request, given: SettingsIn) -> Any:
    """It replaces any of the same name, which stays as an earlier version. Each version has its own id."""
    return Status(201, actions.save(request.user, given.draft()))


@router.get("", response=list[ConfigurationOut])
@paged
def list_your_configurations(request: Request) -> QuerySet[Configuration]:
    """The current version of each."""
    return request.user.configurations.filter(current=True).order_by("-id")


@router.get("/{int:configuration_id}", response=ConfigurationOut)
def get_a_configuration(request: Request, configuration_id: int) -> Configuration:
    return get_object_or_404(request.user.configurations, id=configuration_id)


@router.get("/{int:configuration_id}/versions", response=list[ConfigurationOut])
@paged
def list_its_versions(request: Request, configuration_id: int) -> QuerySet[Configuration]:
    """Newest first."""
    return get_a_configuration(request, configuration_id).versions()


@router.post("/{int:configuration_id}/restore", response=ConfigurationOut)
def restore_a_version(request: Request, configuration_id: int) -> Configuration:
    return actions.restore(get_a_configuration(request, configuration_id))


@router.delete("/{int:configuration_id}", response={204: None})
def delete_a_configuration(request: Request, configuration_id: int) -> Any:
    """All its versions go."""
    get_a_configuration(request, configuration_id).versions().delete()
    return Status(204, None)
