"""A Kaldi data folder: wav.scp and utt2spk, with any of segments, text, spk2gender and accent labels."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from accent.corpus.places import composed
from accent.corpus.probing import named_files
from accent.corpus.textfiles import read_pairs
from accent.errors import AccentError


def _root(folder: Path, entries: list[str]) -> Path:
    """Kaldi's paths start where the recipe was run, which is somewhere above the data folder."""
    lines = [entry if entry.endswith("|") else shlex.quote(entry) for entry in entries[:20]]
    return max((folder, *folder.parents), key=lambda home: sum(len(named_files(it, home)) for it in lines))


def load(
    path: Path, root: Path | None = None, allow_commands: bool = False, needs_audio: bool = True
) -> Iterator[dict[str, object]]:
    folder = path if path.is_dir() else path.parent

    def optional(*names: str) -> dict[str, str]:
        return next((read_pairs(folder / name) for name in names if (folder / name).exists()), {})

    speakers, texts, genders = read_pairs(folder / "utt2spk"), optional("text"), optional("spk2gender")
    if needs_audio or (folder / "wav.scp").exists():
        recordings, segments = read_pairs(folder / "wav.scp"), optional("segments")
    else:
        recordings, segments = {name: name for name in speakers}, {}
    by_utterance, by_speaker = optional("utt2accent", "utt2lang"), optional("spk2accent", "spk2lang")
    root = root or _root(folder, list(recordings.values()))
    for name in segments or recordings:
        if name not in speakers:
            yield {"id": name, "left_out": "the utterance is not in utt2spk"}
    for name, speaker in speakers.items():
        if segments and len(segments.get(name, "").split()) not in (3, 4):
            raise AccentError(
                f'{folder / "segments"}: "{name}" needs a line with its recording, start and end.'
            )
        recording, start, end, *channel = segments[name].split() if segments else (name, "", "")
        if not (source := recordings.get(composed(recording))):
            raise AccentError(
                f'{folder / "wav.scp"} has no recording "{recording}". Add it, or mend utt2spk.'
            )
        if (command := source.endswith("|")) and not allow_commands:
            raise AccentError(
                f'{folder / "wav.scp"}: "{recording}" is a shell command: {source}\n'
                "If you trust this folder, set `allow_commands: true` for the corpus."
            )
        yield {
            "place": f"{folder.name}/utt2spk, {name}",
            "id": name,
            "path": root if command else root / source,
            "recipe": source.removesuffix("|") if command else "",
            "speaker": speaker,
            "accent": by_utterance.get(name) or by_speaker.get(composed(speaker)),
            "gender": genders.get(composed(speaker)),
            "text": texts.get(name),
            "start": start,
            "end": "" if re.fullmatch(r"-1(\.0*)?", end) else end,
            "channel": int(channel[0]) + 1 if channel else "",
        }
