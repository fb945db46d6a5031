<?php

class Terms
{
    public static function period(int $days): string
    {
        return "P{$days}";
    }

    public static function dueDate(DateTimeImmutable $issued): DateTimeImmutable
    {
        return $issued->add(new DateInterval(self::period(30)));
    }
}
