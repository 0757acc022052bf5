"""Sentences from a small grammar, rich in the vowels that tell English accents apart."""

import random
import re
import zlib

FRAMES = [
    "{who} {did} {what} {where}.",
    "{when} {who} {did} {what}.",
    "{who} {went} {where} {when}.",
    "why has nobody {done} {what} {where}?",
    "{who} thought that {what} looked {how}.",
    "ask {who} to {do} {what} {when}.",
    "it was {how} {where}, so {who} {went}.",
    "can {who} {do} {what} for us?",
]
CHOICES = {
    "who": "my father|her daughter|the nurse|a young farmer|our butcher|the dancer|his mother|that boy"
    "|the cook|your uncle|the judge|a poor sailor|the girls|my aunt|the bus driver|their teacher",
    "did": "bought|took|found|painted|brought|pushed|measured|washed|chose|carried|dropped|sold",
    "done": "cut|moved|touched|weighed|hidden|covered",
    "do": "fetch|pass|pull|share|hold|count|buy|throw",
    "what": "a glass of water|the brown goat|some butter|a square box|the last cup|five pears|a good book"
    "|the purple coat|half a loaf|the sugar|a bunch of flowers|three heavy chairs|the toy car|a jar of honey",
    "where": "near the castle|on the path|in the north|by the harbour|outside the house|under the stairs"
    "|on the grass|at the church|down the road|behind the garage|in the bath|across the moor",
    "when": "last night|on thursday|after lunch|before dawn|this year|at four|in march|one sunday"
    "|early today",
    "went": "laughed|stayed|worked|walked home|stood still|sang|waited|fell asleep",
    "how": "rather cold|very dark|far too loud|quite strange|warm enough|dirty|lovely|a bit rough",
}
SETS = ("accented", "native", "native-test")


def sentence(chance: random.Random, group: str) -> str:
    """A sentence that no other of the `SETS` can have."""
    while True:
        text = re.sub(
            r"{(\w+)}", lambda slot: chance.choice(CHOICES[slot[1]].split("|")), chance.choice(FRAMES)
        )
        if SETS[zlib.crc32(text.encode()) % len(SETS)] == group:
            return text.capitalize()
