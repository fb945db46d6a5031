<?php

namespace App;

final class Thumbnails
{
    public function plan(array $upload): float
    {
        return $this->ratio($upload['size']);
    }

    private function ratio(array $size): float
    {
        return $size[0] / $size[1];
    }
}
