import io

import segno
from django.http import HttpResponse


def qr_response(link: str) -> HttpResponse:
    image = io.BytesIO()
    segno.make_qr(link, error="m").save(image, kind="svg", dark="#10241d", light="#fff", omitsize=True)
    return HttpResponse(image.getvalue(), content_type="image/svg+xml")
