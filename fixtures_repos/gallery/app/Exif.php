<?php

namespace App;

use DateTime;

final class Exif
{
    public static function takenAt(array $tags)
    {
        return DateTime::createFromFormat('Y-m-d H:i:s', $tags['DateTimeOriginal']);
    }

    public static function caption(array $tags): string
    {
        return 'Taken ' . self::takenAt($tags)->format('j M Y');
    }
}
