from django.templatetags import static

from solitaire_site.constant_tags import with_constant_tags

register = with_constant_tags(static.register, "static")
