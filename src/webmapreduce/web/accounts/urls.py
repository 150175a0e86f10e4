from django.contrib.auth.views import LogoutView
from django.urls import path

from webmapreduce.web.accounts import views

urlpatterns = [
    path("login", views.log_in, name="login"),
    path("logout", LogoutView.as_view(), name="logout"),
    path("signup", views.sign_up, name="sign_up"),
    path("welcome/<str:secret>", views.welcome, name="welcome"),
    path("account", views.account, name="account"),
    path("account/tokens", views.add_token, name="add_token"),
    path("account/tokens/<int:token_id>/revoke", views.revoke_token, name="revoke_token"),
]
