from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import IntegrityError, transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from webmapreduce.web import site
from webmapreduce.web.accounts import credentials, forms
from webmapreduce.web.accounts.access import forgive
from webmapreduce.web.accounts.models import User
from webmapreduce.web.courses import enrolment
from webmapreduce.web.errors import error_response
from webmapreduce.web.pages import Request, cleaned

USED_LINK = "This link has been used or has expired. Ask for a new one."

log_in = LoginView.as_view(
    template_name="accounts/login.html",
    authentication_form=forms.LoginForm,
    extra_context={
        "owner_mode": site.owner_mode,
        "needs_administrator": credentials.needs_administrator,
        "has_directory": lambda: bool(site.settings().ldap_url),
    },
)


@login_not_required
def sign_up(request: HttpRequest) -> HttpResponse:
    if site.owner_mode():
        raise Http404
    if site.settings().ldap_url:  # a local account could take the name of someone in the directory
        return redirect("courses")
    form = forms.SignUpForm(request.POST or None, initial={"key": request.GET.get("key")})
    if form.is_valid():
        try:
            user = form.save(commit=False)  # hashing is slow, so it stays outside the transaction
            with transaction.atomic():
                user.save()
                if form.course:
                    enrolment.join(form.course, user, form.cleaned_data["name"], new_account=True)
            login(request, user)
            return redirect("course", form.course.id) if form.course else redirect("workbench")
        except IntegrityError:  # another request took the name while the password was being hashed
            form.add_error("username", "That name has just been taken. If it was by you, log in.")
    return render(request, "accounts/form.html", {"form": form, "title": "Sign up", "action": "Sign up"})


@login_not_required
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    """Where a one-time link leads."""
    if not (link := credentials.find_link(secret)):
        return error_response(request, 404, USED_LINK)
    form: forms.SetPasswordForm | forms.NewUserForm
    if link.user:
        form = forms.SetPasswordForm(link.user, request.POST or None)
        words = {"title": f"Choose a password for {link.user}", "action": "Save password"}
    else:
        form = forms.NewUserForm(request.POST or None, instance=User(role=User.Role.ADMIN))
        words = {"title": "Set up the administrator", "action": "Create account"}
    if not form.is_valid():
        return render(request, "accounts/form.html", {"form": form, **words})
    user = form.save(commit=False)  # hashing is slow, so it stays outside the transaction
    with transaction.atomic():
        if not link.delete()[0]:
            return error_response(request, 404, USED_LINK)
        user.save()
        if user.last_login:  # before a first login, only `wmr user token` can have made one
            credentials.revoke_secrets(user)
    forgive(user.username)
    login(request, user)
    return redirect("workbench")


def account(request: Request, secret: str = "") -> HttpResponse:
    changing = request.POST and not secret and not request.user.from_ldap
    form = forms.ChangePasswordForm(request.user, request.POST if changing else None)
    form.fields["old_password"].widget.attrs.pop("autofocus", None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password has been changed.")
        return redirect("account")
    tokens = request.user.tokens.order_by("-id")
    context = {"form": form, "token_form": forms.TokenForm(), "tokens": tokens, "secret": secret}
    return render(request, "accounts/account.html", context)


@require_POST
def add_token(request: Request) -> HttpResponse:
    return account(request, credentials.new_token(request.user, cleaned(forms.TokenForm(request.POST))["label"]))


@require_POST
def revoke_token(request: Request, token_id: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, id=token_id).delete()
    messages.success(request, "The token has been revoked.")
    return redirect("account")
