<?php

class Article
{
    public string $title;
    public string $body;

    public function teaser(): string
    {
        return $this->title . ': ' . substr($this->body, 0, 40);
    }
}
