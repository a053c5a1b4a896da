"""The words of a log's header in other languages, each with the English that the readers know."""

import re
import unicodedata

_TRANSLATIONS = {
    "time": (
        "时间戳 时间 时刻 時間 時刻 タイムスタンプ 日時 время zeit zeitstempel uhrzeit "
        "temps heure tiempo hora tempo"
    ),
    "date": "日期 日付 дата datum fecha",
    "frame": "帧 序号 フレーム 番号 кадр номер",
    "name": "名称 文件名 名前 ファイル名 имя",
    "position": "位置 坐标 座標 позиция положение координата posición",
    "quaternion": "四元数 四元數 クォータニオン кватернион cuaternión",
    "rotation": "旋转 回転 姿态 姿勢 欧拉角 オイラー角 поворот вращение ориентация drehung rotación",
    "roll": "横滚角 横滚 滚转角 滚转 翻滚角 橫滾 ロール角 ロール крен крена rollen rollwinkel roulis alabeo",
    "pitch": "俯仰角 俯仰 ピッチ角 ピッチ тангаж тангажа nicken nickwinkel tangage cabeceo",
    "yaw": "偏航角 偏航 ヨー角 ヨー рыскание рысканье рыскания gieren gierwinkel lacet guiñada",
    "heading": "航向角 航向 方位角 курс азимут kurs",
    "angle": "角度 угол winkel ángulo",
    "east": "东向 восток",
    "north": "北向 север",
    "height": "高度 высота höhe",
    "rate": "角速度 速度 скорость geschwindigkeit vitesse velocidad",
    "acceleration": "加速度 ускорение beschleunigung accélération aceleración",
    "x": "x轴 x軸 х",
    "y": "y轴 y軸 у",
    "z": "z轴 z軸",
    "phi": "φ",
    "theta": "θ",
    "psi": "ψ",
    "m": "米 メートル м метры",
    "cm": "厘米 см",
    "mm": "毫米 мм",
    "km": "千米 公里 км",
    "deg": "度 град градусы grad degrés grados",
    "rad": "弧度 ラジアン рад радианы",
    "s": "秒 с сек секунды sekunden secondes segundos",
    "ms": "毫秒 ミリ秒 мс",
    "us": "微秒 マイクロ秒 мкс μs",
    "ns": "纳秒 ナノ秒 нс",
    "min": "分钟 分 мин minuten",
    "h": "小时 ч",
}
_ENGLISH = {word: english for english, words in _TRANSLATIONS.items() for word in words.split()}
_LETTER = "[a-zà-öø-ÿа-яё]"


_LONGEST_FIRST = sorted(_ENGLISH, key=len, reverse=True)
_SPACED = [word for word in _LONGEST_FIRST if re.match(_LETTER, word)]
_UNSPACED = [word for word in _LONGEST_FIRST if word not in _SPACED]
# Chinese and Japanese put no spaces between words, so only the others must stand alone.
_WORDS = f"(?i)(?<!{_LETTER})(?:{'|'.join(_SPACED)})(?!{_LETTER})|{'|'.join(_UNSPACED)}"


def in_english(name: str) -> str:
    """Also turns full-width letters and brackets into plain ones."""
    plain = unicodedata.normalize("NFKC", name.replace("º", "°")).replace("【", "[").replace("】", "]")
    return re.sub(_WORDS, lambda word: f" {_ENGLISH.get(word[0].lower(), word[0])} ", plain).strip()


def familiar_words(text: str) -> int:
    """How often the text uses a word or a sign of this field that plain ASCII lacks."""
    lines = "\n".join(line for line in text.splitlines() if not line.isascii())[:5000]
    words = re.findall(_WORDS, lines.replace("µ", "μ"))
    return sum(len(word) for word in words if not word.isascii() and word not in "хусмчХУСМЧ") + lines.count(
        "°"
    )
