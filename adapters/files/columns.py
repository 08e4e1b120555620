"""The names that people give to columns."""

import unicodedata
from collections.abc import Sequence

# The best name first: a table with both `text` and `comment` is read by `text`.
NAMES = {
    "text": "text content message 内容 內容 文本 正文 微博正文 微博内容 消息内容 訊息內容 评论内容 full_text "
    "selftext body post tweet comment msg sentence 消息 訊息 留言 评论 評論 文字 帖子 貼文",
    "title": "title 标题 標題",
    "label": "label level class 标签 標籤 等级 等級 级别 級別 类别 類別",
    "time": "time timestamp datetime created_at created_utc created published 时间 時間 发布时间 發布時間 "
    "发送时间 發送時間",
    "date": "date 日期",
    "repost": "repost is_repost retweet is_retweet forwarded 是否转发 是否轉發",
    "user": "user author username user_name sender from screen_name 用户 用戶 用户名 使用者 作者 昵称 暱稱 "
    "用户昵称 发送者 user_id author_id uid 用户id",
    "source": "source 来源 來源",
    "link": "link url permalink 链接 連結 网址 網址",
}


def _plain(name: object) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", str(name or "")[:80]).casefold()))


_PLAIN_NAMES = {field: [_plain(name) for name in names.split()] for field, names in NAMES.items()}


def find_columns(header: Sequence[object], text_column: str | None) -> dict[str, int]:
    """Where each known field stands in a header."""
    places = {_plain(name): place for place, name in reversed(list(enumerate(header)))}
    wanted = _PLAIN_NAMES | ({"text": [_plain(text_column)], "title": []} if text_column else {})
    return {
        field: places[name] for field, names in wanted.items() for name in reversed(names) if name in places
    }


def no_text_column(text_column: str | None) -> str:
    if text_column:
        return f'no column is named "{text_column}". Check the spelling of --column'
    return 'no column is named "text", "content" or "内容". Add a header, or name the column with --column'
