<?php

class Workflow
{
    public function next(bool $approved): string
    {
        return $approved ? 'publish' : 'draft';
    }

    public function badge(string $status): string
    {
        return match ($status) {
            'draft' => 'grey',
            'published' => 'green',
        };
    }
}
