from django.urls import URLPattern

# The API links to /r/CODE for a race and /c/CODE for a challenge.
urlpatterns: list[URLPattern] = []
