<?php

namespace App;

final class Uploads
{
    public static function describe(string $name, int $width, int $height): array
    {
        return [
            'name' => $name,
            'size' => "{$width}x{$height}",
        ];
    }
}
