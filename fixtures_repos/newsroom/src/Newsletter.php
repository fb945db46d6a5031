<?php

class Newsletter
{
    public function send(Container $container): void
    {
        $container->get('mailer')->append('weekly');
    }
}
