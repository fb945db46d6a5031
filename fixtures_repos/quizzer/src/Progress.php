<?php

class Progress
{
    private string $level = 'easy';

    public function levelName(): string
    {
        return ucfirst($this->level);
    }

    public static function resume(Progress $saved): Level
    {
        return Level::from($saved->levelName());
    }
}
