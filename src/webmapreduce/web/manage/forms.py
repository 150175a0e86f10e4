from typing import Any

from django import forms

from webmapreduce.web import site
from webmapreduce.web.accounts.models import User


class NamesForm(forms.Form):
    names = forms.CharField(label="Usernames", help_text="Separate them with spaces or commas.")
    from_ldap = forms.BooleanField(label="New accounts use the directory's passwords", required=False, initial=True)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not site.settings().ldap_url:
            del self.fields["from_ldap"]

    def clean_names(self) -> list[str]:
        return str(self.cleaned_data["names"]).replace(",", " ").split()

    @property
    def from_directory(self) -> bool:
        return bool(self.cleaned_data.get("from_ldap"))


class AddUsersForm(NamesForm):
    role = forms.ChoiceField(choices=User.Role.choices)
    field_order = ["names", "role"]


class UserForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["role", "storage_mib", "is_active"]
        help_texts = {
            "role": "A promotion revokes links and API tokens, and the password of an account that a course made.",
            "storage_mib": "Leave it empty for the site's default.",
        }


class KeyForm(forms.Form):
    label = forms.CharField(label="Who it is for", max_length=80)
    days = forms.IntegerField(label="Days until it expires", min_value=1, max_value=366, initial=14)


class MountForm(forms.Form):
    source = forms.CharField(
        label="Folder or file on the server", max_length=4096, help_text="Or hdfs://HOST/PATH, or s3://BUCKET/KEY."
    )
    name = forms.CharField(label="Name under /shared", required=False, help_text="Leave it empty to keep its own.")
    encoding = forms.CharField(initial="utf-8")
