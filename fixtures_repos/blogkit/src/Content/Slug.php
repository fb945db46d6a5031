<?php
namespace Blog\Content;

class Slug
{
    public static function from(string $title): string
    {
        return preg_replace('/[^a-z]+/', '-', $title);
    }
}
