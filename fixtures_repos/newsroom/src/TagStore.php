<?php

class TagStore
{
    public function __construct(private string $raw)
    {
    }

    public function counts()
    {
        return json_decode($this->raw);
    }
}
