from django.templatetags import i18n

from solitaire_site.constant_tags import with_constant_tags

register = with_constant_tags(i18n.register, "translate")
