<?php

namespace App;

final class Albums
{
    public function __construct(private array $photos)
    {
    }

    public function visible(): array
    {
        return array_filter($this->photos, fn ($photo) => $photo->public);
    }

    public function cover(): object
    {
        $photos = $this->visible();
        return $photos[0];
    }
}
