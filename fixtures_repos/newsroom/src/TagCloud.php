<?php

class TagCloud
{
    public static function render(TagStore $store): string
    {
        $counts = $store->counts();
        return implode(' ', array_keys($counts));
    }
}
