"""How each badge is drawn. They differ by shape, so colour is never needed."""

from switchboard.model.frames import Badge

GLYPHS = {
    Badge.NEEDS_INPUT: "◆",
    Badge.WORKING: "◐",
    Badge.READY: "●",
    Badge.STALE: "?",
    Badge.STOPPED: "○",
    Badge.OFFLINE: "×",
}
ASCII = {
    Badge.NEEDS_INPUT: "!",
    Badge.WORKING: "*",
    Badge.READY: "+",
    Badge.STALE: "?",
    Badge.STOPPED: "-",
    Badge.OFFLINE: "x",
}
