import json
from collections import defaultdict


def results_at(web_server):
    """The records that a webhook receiver was sent, by game."""
    results = defaultdict(list)
    for request in web_server.requests:
        record = json.loads(request.body)["data"]
        results[record["view"]["gameId"]].append(record)
    return results
