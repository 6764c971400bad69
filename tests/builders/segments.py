"""Small files in each format. Times are in the unit of the format."""

import io
import json
import zipfile
from xml.sax.saxutils import quoteattr


def eaf(tiers, media="", annotators=None, more=""):
    slots, body = [], ""
    for name, annotations in tiers.items():
        annotator = (annotators or {}).get(name, "")
        body += f'<TIER TIER_ID="{name}" ANNOTATOR="{annotator}" LINGUISTIC_TYPE_REF="type">'
        for start, end, value in annotations:
            slots += [start, end]
            n = len(slots)
            body += (
                f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{n // 2}" '
                f'TIME_SLOT_REF1="ts{n - 1}" TIME_SLOT_REF2="ts{n}">'
                f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE>"
                "</ALIGNABLE_ANNOTATION></ANNOTATION>"
            )
        body += "</TIER>"
    order = "".join(
        f'<TIME_SLOT TIME_SLOT_ID="ts{n}" TIME_VALUE="{time}"/>' for n, time in enumerate(slots, 1)
    )
    return (
        f'<ANNOTATION_DOCUMENT><HEADER><MEDIA_DESCRIPTOR MEDIA_URL="{media}"/></HEADER>'
        f'<TIME_ORDER>{order}<TIME_SLOT TIME_SLOT_ID="u1"/><TIME_SLOT TIME_SLOT_ID="u2"/>'
        f"</TIME_ORDER>{more}{body}</ANNOTATION_DOCUMENT>"
    )


def boris(observations):
    """``observations`` maps an id to its observer and its events; all are of one 60 s film."""
    return json.dumps(
        {
            "behaviors_conf": {
                "0": {"code": "walk", "type": "State event"},
                "1": {"code": "peck", "type": "Point event"},
            },
            "observations": {
                name: {
                    "file": {"1": ["C:\\films\\hen.mp4"]},
                    "media_info": {"length": {"C:\\films\\hen.mp4": 60.0}},
                    "independent_variables": {"Observer": observer},
                    "events": [[*event, "", ""] for event in events],
                }
                for name, (observer, events) in observations.items()
            },
        }
    )


def zipped(entries):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return data.getvalue()


def qde(codings):
    """``codings`` are (user, code, start, end, quote), all in the document "talk"."""
    selections = "".join(
        f'<PlainTextSelection startPosition="{start}" endPosition="{end}" '
        f'name={quoteattr(quote)} creatingUser="A"><Coding creatingUser="{user}">'
        f'<CodeRef targetGUID="{code}"/></Coding></PlainTextSelection>'
        for user, code, start, end, quote in codings
    )
    return (
        '<Project xmlns="urn:QDA-XML:project:1.0"><Users><User guid="A" name="Ana"/>'
        '<User guid="B" name="Ben"/></Users><CodeBook><Codes>'
        '<Code guid="1" name="good"><Code guid="2" name="other"/><Code guid="3" name="joy"/>'
        '</Code><Code guid="4" name="bad"><Code guid="5" name="other"/></Code>'
        '</Codes></CodeBook><Sources><TextSource name="talk" plainTextPath="internal://t.txt">'
        f'{selections}</TextSource><PictureSource name="photo"><PictureSelection>'
        '<Coding creatingUser="A"><CodeRef targetGUID="1"/></Coding>'
        "</PictureSelection></PictureSource></Sources></Project>"
    )


def qdpx(text, codings):
    return zipped({"project.qde": qde(codings), "Sources/t.txt": text})


def label_studio(tasks):
    """``tasks`` are (id, text, annotations); spans of None make a cancelled annotation."""

    def result(start, end, quote, label):
        value = {"start": start, "end": end, "text": quote, "labels": [label]}
        return {"from_name": "entity", "to_name": "shown", "value": value}

    def annotation(user, spans):
        results = [result(*span) for span in spans or []]
        return {"completed_by": user, "was_cancelled": spans is None, "result": results}

    return json.dumps(
        [
            {
                "id": number,
                "data": {"title": "A title that is not the text", "body": text},
                "annotations": [annotation(*pair) for pair in annotations.items()],
            }
            for number, text, annotations in tasks
        ]
    )
