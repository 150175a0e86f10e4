"""How the API's lists are paged."""

from ninja import Field, Schema
from ninja.pagination import LimitOffsetPagination, paginate


class Paging(LimitOffsetPagination):
    class Input(Schema):
        limit: int = Field(100, ge=1, le=1000, description="How many items, up to 1,000. By default, 100.")
        offset: int = Field(0, ge=0, le=10**9, description="How many items to skip.")


paged = paginate(Paging)
